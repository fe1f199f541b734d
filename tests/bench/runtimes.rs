//! Work whose cost is a toolchain's or a runtime's, and programs that sleep.

use crate::measure::{Contender, REPOSITORY, SUM};
use crate::table::Table;

const GO: &str = r#"package main
import ("bufio"; "fmt"; "os")
func main() { var a, b int; fmt.Fscan(bufio.NewReader(os.Stdin), &a, &b); fmt.Println(a + b) }
"#;
const NODE: &str = "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\nconsole.log(a + b);\n";
const JAVA: &str = "public class Main { public static void main(String[] arguments) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    System.out.println(in.nextInt() + in.nextInt());
} }\n";

pub fn run(table: &Table) {
    go_compile(table);
    game_with_pauses(table);
    sleeping_cases(table);
    node_cases(table);
    java_cases(table);
}

fn submit(arguments: &str) -> Contender {
    Contender::new("juiz", format!("juiz submit {arguments} -j 2"))
        .check("grep -qE 'confinement *full|· confined' log")
}

/// Each contender compiles a source that has just been edited. The round to warm up fills its cache.
fn go_compile(table: &Table) {
    table.bench.sums("go", 1);
    table.bench.write("sum.go", GO);
    let edit = "echo // >> sum.go";
    let version = table.bench.printed_by("go env GOVERSION");
    let build = Contender::new("baseline", "env CGO_ENABLED=0 go build -o sumgo sum.go");
    // oj compiles nothing.
    let mut peers = table.peers("go", "./sumgo", "sum.go", 0);
    peers.retain(|peer| peer.name != "oj");
    table.row(
        &format!("edit and judge a Go solution, {version}"),
        5,
        [submit("go sum.go").before(edit), build.before(edit)],
        peers.into_iter().map(|peer| peer.before(edit)),
    );
}

fn game_with_pauses(table: &Table) {
    let path = format!("{REPOSITORY}/problems/velha-game/solutions/accepted/cisco.py");
    let game = std::fs::read_to_string(path).unwrap();
    let header = "def draw_move(board):\n";
    assert!(game.contains(header));
    let pause = format!("{header}    import time; time.sleep(1)\n");
    table.bench.write("jogo.py", &game.replace(header, &pause));
    table.row(
        "`velha-game`, with a 1 s pause before each reply",
        3,
        [submit("velha-game jogo.py")],
        Vec::new(),
    );
}

fn sleeping_cases(table: &Table) {
    let bench = &table.bench;
    bench.sums("naps", 16);
    let source = SUM.replace("printf", "usleep(500000); printf");
    bench.write("nap.c", &format!("#include <unistd.h>\n{source}"));
    bench.shell("cc -O2 -w -o nap nap.c");
    let plain = Contender::new("baseline", "./loop naps 16 2 ./nap");
    table.row(
        "16 cases of a C program that sleeps 0.5 s",
        3,
        [submit("naps nap.c"), plain],
        table.peers("naps", "./nap", "nap.c", 0),
    );
}

fn node_cases(table: &Table) {
    table.bench.sums("scripts", 50);
    table.bench.write("sum.js", NODE);
    let node = table.bench.printed_by("node -p process.execPath");
    let version = table.bench.printed_by("node --version");
    let bare = Contender::new("baseline", format!("./loop scripts 50 2 '{node}' sum.js"));
    table.row(
        &format!("50 tiny cases of Node {version}"),
        5,
        [submit("scripts sum.js"), bare],
        table.peers("scripts", "node sum.js", "sum.js", 0),
    );
}

fn java_cases(table: &Table) {
    table.bench.sums("classes", 30);
    table.bench.write("Main.java", JAVA);
    table.bench.shell("javac Main.java");
    let java = table.bench.printed_by("which java");
    let version = table
        .bench
        .printed_by("javac -version")
        .replace("javac", "JDK");
    let bare = Contender::new("baseline", format!("./loop classes 30 2 '{java}' Main"));
    table.row(
        &format!("30 tiny cases of Java with `Scanner`, {version}"),
        5,
        [submit("classes Main.java"), bare],
        table.peers("classes", "java Main", "Main.java", 0),
    );
}
