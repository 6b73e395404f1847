#!/bin/sh
# Runs a one-node Slurm on loopback, with all its files in FOLDER, until it is killed. It needs
# Debian's slurm-wlm, and root. Clients need SLURM_CONF=FOLDER/slurm.conf.
#
# FOLDER/extra.conf, if there is one, adds lines to slurm.conf. A controller that is shut down starts
# again, once there is no FOLDER/outage.
#
# If there is a FOLDER/accounts, with commands for sacctmgr, it also runs slurmdbd on MariaDB, and a
# second cluster that has no working node, whose clients need SLURM_CONF=FOLDER/front/slurm.conf.
# It uses PORT to PORT + 4.
set -eu
folder=${1:?usage: tests/slurm.sh FOLDER [PORT]}
port=${2:-16817}
PATH=$PATH:/usr/sbin
mkdir -p "$folder"
folder=$(realpath "$folder")
touch "$folder/extra.conf"
head -c 64 /dev/urandom >"$folder/munge.key"
chmod 600 "$folder/munge.key"

# configure CLUSTER FOLDER PORT
configure() {
    mkdir -p "$2/state" "$2/spool"
    echo 'Name=card Count=1 Flags=CountOnly' >"$2/gres.conf"
    cat >"$2/slurm.conf" <<CONF
ClusterName=$1
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$3
SlurmdPort=$(($3 + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$2/state
SlurmdSpoolDir=$2/spool
SlurmctldPidFile=$2/slurmctld.pid
SlurmdPidFile=$2/slurmd.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0,sched_interval=1
GresTypes=card
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) Features=fast Gres=card:1
PartitionName=main Nodes=node Default=YES
PartitionName=lab Nodes=node
$(cat "$folder/extra.conf")
CONF
    [ ! -e "$folder/accounts" ] || cat >>"$2/slurm.conf" <<CONF
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStoragePort=$((port + 4))
AccountingStoragePass=$folder/munge.socket
AccountingStorageEnforce=limits
CONF
}

start() {
    "$@" &
    daemons="$daemons $!"
}

keep_controller() {
    trap 'kill $controller; wait; exit' TERM
    while :; do
        slurmctld -D &
        controller=$!
        wait $controller || sleep 1
        while [ -e "$folder/outage" ]; do sleep 0.1; done
    done
}

start_accounts() {
    export MYSQL_UNIX_PORT="$folder/mariadb.socket"
    set -- --no-defaults --user=root --datadir="$folder/database" --innodb-log-file-size=8M \
        --innodb-flush-log-at-trx-commit=0 --debug-no-sync --skip-name-resolve
    mariadb-install-db "$@" --skip-test-db
    start mariadbd "$@" --skip-networking --socket="$MYSQL_UNIX_PORT"
    until [ -S "$MYSQL_UNIX_PORT" ]; do sleep 0.1; done
    cat >"$folder/slurmdbd.conf" <<CONF
DbdHost=localhost
DbdPort=$((port + 4))
CommunicationParameters=NoInAddrAny
AuthInfo=socket=$folder/munge.socket
PidFile=$folder/slurmdbd.pid
SlurmUser=root
StorageType=accounting_storage/mysql
StorageHost=localhost
StorageUser=root
CONF
    chmod 600 "$folder/slurmdbd.conf"
    start slurmdbd -D
    until sacctmgr -i add cluster test front; do sleep 0.2; done
    # Before the controllers start, since a change that meets one as it starts can be lost.
    xargs -L 1 sacctmgr -i <"$folder/accounts"
    configure front "$folder/front" $((port + 2))
    start env SLURM_CONF="$folder/front/slurm.conf" slurmctld -D
}

configure test "$folder" "$port"
export SLURM_CONF="$folder/slurm.conf"
cd "$folder"
exec >"$folder/log" 2>&1
daemons=
trap 'kill $daemons; wait' EXIT
trap exit INT TERM
start munged --foreground --force --key-file="$folder/munge.key" --socket="$folder/munge.socket" \
    --pid-file="$folder/munged.pid" --seed-file="$folder/munged.seed"
until [ -S "$folder/munge.socket" ]; do sleep 0.1; done
[ ! -e "$folder/accounts" ] || start_accounts
start keep_controller
start slurmd -D -N node
wait
