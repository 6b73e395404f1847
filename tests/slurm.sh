#!/bin/sh
# Runs a one-node Slurm on loopback, with all its files in FOLDER, until it is killed. It needs
# Debian's slurm-wlm, and root. Clients need SLURM_CONF=FOLDER/slurm.conf.
set -eu
folder=${1:?usage: tests/slurm.sh FOLDER}
port=${2:-16817}
PATH=$PATH:/usr/sbin
mkdir -p "$folder/state" "$folder/spool"
head -c 64 /dev/urandom >"$folder/munge.key"
chmod 600 "$folder/munge.key"

cat >"$folder/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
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
CONF
echo 'Name=card Count=1 Flags=CountOnly' >"$folder/gres.conf"
export SLURM_CONF="$folder/slurm.conf"

exec >"$folder/log" 2>&1
trap 'kill $daemons; wait' EXIT
trap exit INT TERM
munged --foreground --force --key-file="$folder/munge.key" --socket="$folder/munge.socket" \
    --pid-file="$folder/munged.pid" --seed-file="$folder/munged.seed" &
daemons=$!
until [ -S "$folder/munge.socket" ]; do sleep 0.1; done
slurmctld -D -c &
daemons="$daemons $!"
slurmd -D -N node &
daemons="$daemons $!"
wait
