# Usage: run/EXT BASENAME INPUT SECONDS REPETITIONS MIB KIB
# Runs run.exe and prints its output. The exit status is 0, 2 for a run-time error, 3 for too much
# time, or 7 for too much memory.
input=$2 seconds=$3 repetitions=$4 mib=$5 output_kib=$6

# A verdict that is in this file stands, whatever the later cases would get.
settled=../compare/verdict
[ ! -e "$settled" ] || exit 0

find_sandbox
# BOCA gives this folder to `nobody`, who may be the one to run the solution.
chown 0 . 2> /dev/null
make_work_folder
if [ -n "$input_file" ]; then
    cp "$input" "work/$input_file" || give_up "cannot copy $input"
    chown "$user:$group" "work/$input_file" 2> /dev/null
else
    cp "$input" stdin0 || give_up "cannot copy $input"
fi

memory_kib=$((mib * 1024 < most_kib ? mib * 1024 : most_kib))
data_kib=$memory_kib
root=$jail
case $language in
    c | cpp)
        # A static program needs no file but itself.
        root=$here
        command=(../run.exe)
        ;;
    java | kotlin)
        # The virtual machine reserves far more than it uses, and needs room beside its heap.
        data_kib=$unlimited
        heap_mib=$((mib - 44 > mib / 4 ? mib - 44 : mib / 4))
        stack_mib=$((mib < 16 ? 14 : mib < 1026 ? mib - 2 : 1024))
        command=(/usr/bin/env java -XX:+UseSerialGC -XX:-UsePerfData -XX:NewRatio=8
            "-Xmx${heap_mib}m" "-Xss${stack_mib}m" -Dfile.encoding=UTF-8 -Djava.io.tmpdir=.
            -DONLINE_JUDGE=true -jar ../run.exe)
        ;;
    python) command=(/usr/bin/env ONLINE_JUDGE=true python3 -B -X utf8 ../run.exe) ;;
    python2) command=(/usr/bin/env ONLINE_JUDGE=true python2 -B ../run.exe) ;;
esac

# safeexec takes a fraction of a second for CPU time, but not for wall time.
wall_seconds=$((2 * ${seconds%.*} + 3))
confined "$root" "-r$repetitions" "-t$seconds" "-T$wall_seconds" "-d$data_kib" "-m$memory_kib" \
    "-f$((output_kib < most_kib ? output_kib : most_kib))" -- "${command[@]}"
status=$?

# safeexec adds 10 to a program's exit status, so one from 246 up wraps round to one of its own.
if [ "$status" -ge 9 ] || grep -q 'EXITED WITH NONZERO CODE' safeexec.log; then
    status=2
fi

if [ -z "$output_file" ]; then
    cat stdout0
elif [ -f "work/$output_file" ] && [ ! -L "work/$output_file" ]; then
    cat "work/$output_file"
elif [ "$status" -eq 0 ]; then
    echo "The program did not write $output_file" >&2
    echo "$wrong_answer" > "$settled"
fi
rm -rf work
exit "$status"
