// A solved grid has 243 different (unit, digit) pairs.
const numbers = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/).map(Number);
let output = "";
for (let k = 1; k <= numbers[0]; k++) {
  const seen = new Set();
  numbers.slice(81 * k - 80, 81 * k + 1).forEach((value, cell) => {
    const r = Math.floor(cell / 9), c = cell % 9, box = r - (r % 3) + Math.floor(c / 3);
    if (value >= 1 && value <= 9) [r, 9 + c, 18 + box].forEach((unit) => seen.add(10 * unit + value));
  });
  output += `Instancia ${k}\n${seen.size === 243 ? "SIM" : "NAO"}\n\n`;
}
process.stdout.write(output);
