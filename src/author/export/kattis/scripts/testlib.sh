rule_testlib() {
    percent=$(sed -n 's/^partially correct (\([0-9.]*\).*/\1/p' "$stdout" "$stderr" | tail -n 1)
    if [ -n "$percent" ]; then
        [ "${percent%%.*}" = 100 ] || wrong_answer
        return
    fi
    case $1 in
        0) ;;
        1) if threw; then judge_error "$1"; else wrong_answer; fi ;;
        2 | 4 | 8) presentation_error ;;
        7)
            points=$(sed -n 's/^points  *\([0-9][0-9.eE+-]*\).*/\1/p' "$stdout" "$stderr" | tail -n 1)
            [ -n "$points" ] || judge_error "$1"
            # Where a case has no points, a checker gives a share up to 1, or else a percentage.
            awk -v points="$points" -v worth="$worth" \
                'BEGIN { exit !(worth == "" ? points == 1 || points >= 100 : points >= worth) }' || wrong_answer
            ;;
        *) judge_error "$1" ;;
    esac
}
