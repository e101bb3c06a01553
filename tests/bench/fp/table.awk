# Reads a subject, a pair, and executions and milliseconds for each of the four searches. Prints Markdown.
function median(list, size,    i, j, held) {
  for (i = 2; i <= size; i++)
    for (j = i; j > 1 && list[j] < list[j - 1]; j--) { held = list[j]; list[j] = list[j - 1]; list[j - 1] = held }
  return (list[int((size + 1) / 2)] + list[int(size / 2) + 1]) / 2
}
BEGIN {
  print "| subject | pair | harnessgen | random | nudging | libFuzzer | best baseline over harnessgen |"
  print "| --- | --- | --- | --- | --- | --- | --- |"
}
{
  row = "| `" $1 "` | " $2
  best = none
  for (i = 0; i < 4; i++) {
    executions = $(3 + 2 * i)
    hit = executions != "rounding" && executions < none
    found[i] += hit
    if (hit && i > 0 && executions < best) best = executions
    row = row sprintf(" | %s (%.2f s)", executions == none ? "none" : executions, $(4 + 2 * i) / 1000)
  }
  missed += $3 == none && best < none
  own[NR] = $3
  ratios[NR] = best / $3
  printf "%s | %s%." (ratios[NR] < 10 ? 2 : 0) "f |\n", row, best == none ? "over " : "", ratios[NR]
  fflush()
}
END {
  printf "| found, of %d | | %d | %d | %d | %d | |\n\n", NR, found[0], found[1], found[2], found[3]
  printf "Flips that a baseline finds and harnessgen does not: %d.\n", missed
  printf "Median executions of harnessgen: %g. Median ratio: %.0f.\n", median(own, NR), median(ratios, NR)
}
