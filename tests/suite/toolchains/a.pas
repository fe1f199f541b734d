var
  task, n, i: longint;
  live: array[0..399] of ansistring;

function depth(n: longint): longint;
begin
  if n = 0 then depth := 0 else depth := depth(n - 1) + 1
end;

begin
  readln(task, n);
  if (task = 1) and (depth(n) <> n) then halt(1);
  if task = 2 then
    for i := 0 to 399 do live[i mod n] := stringofchar('a', 1 shl 20);
{$IFDEF ONLINE_JUDGE}
  writeln('ok')
{$ENDIF}
end.
