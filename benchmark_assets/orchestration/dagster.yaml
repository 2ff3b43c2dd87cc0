# Unpublished results stay on this machine.
telemetry:
  enabled: false
nux:
  enabled: false
# Steps log through Dagster's events. Capturing their output as well would take the terminal from `run`.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
# The output folder's lock makes runs take turns. With a limit here, killed runs would fill it and block the queue.
concurrency:
  runs:
    max_concurrent_runs: -1
retention:
  sensor:
    purge_after_days:
      skipped: 2
