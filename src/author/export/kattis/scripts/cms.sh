rule_cms() {
    [ "$1" -eq 0 ] || judge_error "$1"
    score=$(sed -n '1s/^[[:space:]]*\([0-9.][0-9.eE+-]*\)[[:space:]]*$/\1/p' "$stdout")
    [ -n "$score" ] || judge_error "$1"
    awk -v score="$score" 'BEGIN { exit !(score >= 1) }' || wrong_answer
}
