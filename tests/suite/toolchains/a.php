<?php
function depth($n) {
    return $n ? depth($n - 1) + 1 : 0;
}

[$task, $n] = fscanf(STDIN, "%d %d");
if ($task == 1 && depth($n) != $n) exit(1);
for ($i = 0; $task == 2 && $i < 400; $i++) $live[$i % $n] = str_repeat("a", 1000000);
if (get_cfg_var("ONLINE_JUDGE")) echo "ok\n";
