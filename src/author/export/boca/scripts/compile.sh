# Usage: compile/EXT SOURCE BASENAME SECONDS MIB
# Leaves the program in run.exe, which BOCA copies for each case, and the checkers in ./checker.
# The exit status is 0, or 1 for a compilation error. With no source it builds only the checkers.

reject() {
    echo "$1"
    exit 1
}

# Usage: unpack PATH TEXT, where the text has the escapes of printf's %b.
unpack() {
    mkdir -p "${1%/*}" && printf '%b' "$2" > "$1" && chmod +x "$1"
}

needs() {
    command -v "$1" > /dev/null || { echo "$1 is not installed" >&2 && false; }
}

# Usage: newest_cpp COMMAND..., where the command starts g++. Sets `standard` to the newest it knows.
newest_cpp() {
    for standard in -std=gnu++{23,2b,20,2a,17,14}; do
        if ("$@" "$standard" -x c++ -fsyntax-only - < /dev/null > /dev/null 2>&1); then
            break
        fi
    done
}

# Runs a compiler's command. One that fails or passes a limit is a compilation error.
try_tool() {
    confined "$jail" "-t$seconds" "-T$((2 * seconds))" "-d$data_kib" "-m$most_kib" -f524288 \
        -- /usr/bin/env TMPDIR=. "$@"
    local status=$?
    cat stdout0 stderr0
    case $status in
        4 | 5 | 6) give_up "safeexec failed with status $status" ;;
        136 | 137) give_up "$1 is not installed where solutions are compiled" ;;
    esac
    return "$status"
}

tool() {
    try_tool "$@" || reject "Compilation error"
}

compile_c() {
    tool gcc "${c_flags[@]}" -static -o program main.c "${flags[@]}" -lm -pthread
}

compile_cpp() {
    newest_cpp try_tool g++
    # Before glibc 2.34, a static std::thread crashes unless all of libpthread is linked.
    tool g++ "${cpp_flags[@]}" "$standard" -static -o program main.cpp "${flags[@]}" -pthread \
        -Wl,--whole-archive -lpthread -Wl,--no-whole-archive
}

compile_python() {
    tool "$1" -m py_compile main.py
    cp work/main.py work/program
}

# Reads what javap prints, and names a class that has a main method: the given one, if it has.
main_class() {
    awk -v wanted="$1" '
        /^[a-z]/ { for (at = 1; at < NF; at++) if ($at ~ /^(class|interface)$/) name = $(at + 1) }
        / void main\((java.lang.String(\[\]|\.\.\.))?\)/ {
            sub(/<.*/, "", name)
            if (found == "" || name == wanted) found = name
        }
        END { print found }'
}

compile_java() {
    local javac=(javac -J-XX:+UseSerialGC -J-Xmx1500m -encoding UTF-8 -proc:none -d classes)
    local name=Main classes main
    data_kib=$unlimited
    mkdir work/classes && chown "$user:$group" work/classes 2> /dev/null
    mv work/main.java work/Main.java
    # The compiler says what the file of a public class must be called.
    if ! try_tool "${javac[@]}" "${flags[@]}" Main.java; then
        name=$(sed -n 's/.* declared in a file named \([^ /]*\)\.java$/\1/p' stderr0 | head -n 1)
        [ -n "$name" ] || reject "Compilation error"
        mv work/Main.java "work/$name.java"
        tool "${javac[@]}" "${flags[@]}" "./$name.java"
    fi
    mapfile -t classes < <(cd work && find classes -name '*.class' | sort)
    tool javap -p "${classes[@]}" > /dev/null
    main=$(main_class "$name" < stdout0)
    [ -n "$main" ] || reject "No class has a main method"
    tool jar cfe program "$main" -C classes .
}

compile_kotlin() {
    seconds=120
    data_kib=$unlimited
    tool kotlinc -J-Xmx1500m -J-Djava.io.tmpdir=. -nowarn main.kt "${flags[@]}" \
        -include-runtime -d program.jar
    mv work/program.jar work/program
}

compile_source() {
    local source=$1
    if [ "${#languages[@]}" -gt 0 ] && [[ " ${languages[*]} " != *" $language "* ]]; then
        reject "This problem takes only: ${languages[*]}"
    fi
    if [ -n "$code_limit" ] && [ "$(wc -c < "$source")" -gt "$code_limit" ]; then
        reject "The source is longer than $code_limit bytes"
    fi
    # No source may include the package's zip, which lies in this folder.
    chmod go-rwx ./*
    trap 'rm -rf work stdin0 stdout0 stderr0 safeexec.log' EXIT
    make_work_folder
    LC_ALL=C sed $'1s/^\xEF\xBB\xBF//' < "$source" > "work/main.$extension"
    seconds=30
    data_kib=$most_kib
    case $language in
        c) compile_c ;;
        cpp) compile_cpp ;;
        java) compile_java ;;
        kotlin) compile_kotlin ;;
        python) compile_python python3 ;;
        python2) compile_python python2 ;;
    esac
    cp work/program run.exe && chmod 755 run.exe || give_up "the compiler left no program"
}

# GCC 14 made errors of these four warnings.
c_flags=(-O2 -std=gnu17 -DONLINE_JUDGE)
# From GCC 14 on, what juiz forgives is an error without this flag. Older ones warn that it is for C++.
if gcc -Werror -fpermissive -fsyntax-only -x c /dev/null 2> /dev/null; then c_flags+=(-fpermissive); fi
cpp_flags=(-O2 -DONLINE_JUDGE)

mkdir -m 700 ./checker || give_up "cannot write in $here"
if ! (cd ./checker && build_checkers); then
    rm -rf ./checker
    give_up "the checker cannot be built"
fi
find_sandbox
if [ $# -gt 0 ]; then
    compile_source "$1"
fi
