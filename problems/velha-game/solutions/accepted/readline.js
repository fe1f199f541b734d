// On a terminal, readline echoes what is typed and moves the cursor by itself.
const terminal = require("readline").createInterface({ input: process.stdin, output: process.stdout });

const LINES = ["123", "456", "789", "147", "258", "369", "159", "357"];
const board = [..." 1234X6789"];
const free = () => board.filter((cell) => /[1-9]/.test(cell));
const won = (mark) => LINES.some((line) => [...line].every((square) => board[square] === mark));

function show() {
  const [border, padding] = ["+-------+-------+-------+", "|       |       |       |"];
  for (const row of LINES.slice(0, 3)) {
    const cells = [...row].map((square) => `|   ${board[square]}   `).join("");
    console.log([border, padding, cells + "|", padding].join("\n"));
  }
  console.log(border);
}

function ask() {
  terminal.question("Enter your move: ", (answer) => {
    if (!free().includes(answer.trim())) {
      console.log("That is not a free square.");
      return ask();
    }
    board[answer.trim()] = "O";
    show();
    if (!won("O")) {
      board[free()[Math.floor(Math.random() * free().length)]] = "X";
      show();
    }
    if (!won("O") && !won("X") && free().length > 0) return ask();
    console.log(won("O") ? "You win!" : won("X") ? "You lose!" : "Nobody wins.");
    terminal.close();
  });
}

show();
ask();
