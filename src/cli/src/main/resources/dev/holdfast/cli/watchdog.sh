# Ends a command and all its descendants when `holdfast run` says so, dies or stops answering.
# It is a separate process, so that it outlives a killed `run`, and a shell, so that it starts at once.
#
# $1 is a NAME=VALUE that stands in the command's environment. Orders come on standard input, one a line:
#   watch PID      the command has started
#   within SECS    the lock is safe for this long: kill everything then, unless this order comes again
#   signal NAME    send this signal to the command's process group, or if it has none, to the command
#   end TICKS      send TERM, allow this many tenths of a second, then KILL; exit when nothing is left
# The end of the input counts as `end 5`.

trap '' HUP INT QUIT TERM TSTP PIPE
mark=$1 command='' known='' timer=''

# Prints "pid parent session state" for every process.
processes() {
    if [ -r /proc/self/stat ]; then
        # A process chooses its own name, which stands in brackets and may hold anything.
        grep -sa '' /proc/[0-9]*/stat | sed -n 's|^/proc/\([0-9]*\)/stat:.*) \([A-Za-z]\) \([0-9]*\) [0-9]* \([0-9]*\) .*|\1 \3 \4 \2|p'
    else
        ps -A -o pid= -o ppid= -o pgid= -o state=
    fi
}

# Sets $known to the live processes that are the command, in its session, marked, known from before, or below those.
# The session and the mark find orphans, which have left the tree.
find_family() {
    marked=$(grep -lsaF -- "$mark" /proc/[0-9]*/environ)
    known=$(processes | awk -v session="$command" -v seeds="$(echo $command $known $marked)" '
        BEGIN { n = split(seeds, seed, /[^0-9]+/); for (i = 1; i <= n; i++) if (seed[i] != "") ours[seed[i]] = 1 }
        { parent[$1] = $2; if ($4 !~ /^[ZX]/) live[$1] = 1; if (session != "" && $3 == session) ours[$1] = 1 }
        END {
            do {
                grew = 0
                for (pid in parent) if (!(pid in ours) && (parent[pid] in ours)) grew = ours[pid] = 1
            } while (grew)
            for (pid in live) if (pid in ours) print pid
        }')
    [ -n "$known" ]
}

# Stops them first, so that none forks a child that then loses its parent.
kill_family() {
    while find_family; do
        kill -s STOP $known
        find_family && kill -s KILL $known || sleep 0.1
    done
}

end_family() {
    ticks=$1
    find_family || return 0
    kill -s TERM $known
    kill -s CONT $known
    while [ "$ticks" -gt 0 ]; do
        sleep 0.1
        find_family || return 0
        ticks=$((ticks - 1))
    done
    kill_family
}

cancel_timer() {
    [ -z "$timer" ] || kill -s USR1 "$timer"
}

grace=5
while read -r order value; do
    case $order in
        watch) command=$value ;;
        within)
            cancel_timer
            (
                trap 'kill -s KILL $!; exit' USR1
                sleep "$value" &
                wait $! && trap '' USR1 && kill_family
            ) &
            timer=$!
            ;;
        signal) kill -s "$value" -- "-$command" || kill -s "$value" "$command" ;;
        end) grace=$value && break ;;
    esac
done
end_family "$grace"
cancel_timer
