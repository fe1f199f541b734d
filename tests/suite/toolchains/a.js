const [task, n] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
const depth = (n) => (n ? depth(n - 1) + 1 : 0);
if (task == 1 && depth(n) != n) process.exit(1);
const live = [];
for (let i = 0; task == 2 && i < 400; i++) live[i % n] = new Array(1 << 17).fill(i + 0.5);
if (process.env.ONLINE_JUDGE) console.log("ok");
