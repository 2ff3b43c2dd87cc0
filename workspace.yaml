# Serves the study named by BENCHMARK_STUDY, or else the demo.
load_from:
  - python_module:
      module_name: benchmark_assets.definitions
      location_name: benchmark_assets
