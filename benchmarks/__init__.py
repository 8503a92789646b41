"""`make bench`: each figure in docs/reference/performance.md, measured from outside the product."""
