# Turns the rows that `functions` measures into tables. The best that any run reached stands for what is reachable.
function max(a, b) { return a > b ? a : b }
function row(columns, format,    count, list, i, text) {
  count = split(columns, list)
  for (i = 1; i <= count; i++) text = text " " sprintf(format, $list[i]) " |"
  return "| " $1 " |" text
}
{
  $22 = max(max(max($4, $5), max($7, $9)), max($11, $13))
  for (i = 15; i <= 20; i++) $22 = max($22, $i)
  for (i = 2; i <= 22; i++) sum[i] += $i
  coverage = coverage row("22 4 5 7 9 11 13", "%d") "\n"
  speed = speed row("10 12 14", "%d") sprintf(" %.2f | %.2f s | %.2f s | %.1f |\n", $10 / max($12, $14), $3 / 1000, $2 / 1000, $3 / $2)
  strategies = strategies row("4 15 16 17 18 19 20", "%d") "\n"
}
END {
  $1 = "all"
  for (i = 2; i <= 22; i++) $i = sum[i]
  print "| outcomes taken | by any run | harnessgen, 10,000 executions | libFuzzer, 1M | AFL++, 1M | harnessgen, equal time | libFuzzer | AFL++ |"
  print "| --- | --- | --- | --- | --- | --- | --- | --- |\n" coverage row("22 4 5 7 9 11 13", "%d") "\n"
  print "| executions per second | harnessgen | libFuzzer | AFL++ | over the better peer | source to tests, cold | clang's build | over it |"
  print "| --- | --- | --- | --- | --- | --- | --- | --- |\n" speed
  print "| outcomes in 10,000 executions | together | typed | avm | hill | pointers | random | engine |"
  print "| --- | --- | --- | --- | --- | --- | --- | --- |\n" strategies row("4 15 16 17 18 19 20", "%d")
}
