# Tenstorrent Blackhole p150. Its compute grid is 12x10 under ETH dispatch, which needs a patched
# tt-metal, and 11x10 under WORKER dispatch.
device: tenstorrent
dispatch: eth
dispatch_fallback: true
num_command_queues: 1
l1_small_size: 32768
trace_region_size: 192MiB
