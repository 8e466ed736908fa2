"""Scripts that measure kgplatform. README.md has their results."""
