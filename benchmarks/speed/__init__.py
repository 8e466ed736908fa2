"""Times kgplatform against its peers. Run it with `python -m benchmarks.speed --help`."""
