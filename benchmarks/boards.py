"""Every figure for heap and flash in docs/runtimes.md. It takes a few minutes.

python -m benchmarks.boards [MICROPYTHON]    the heaps are for that build, or the PATH's
"""

from benchmarks import bundle_heap, flash, heap

if __name__ == "__main__":
    print("Flash")
    flash.main()
    print("\nHeap, from a bundle or exported code")
    heap.print_heaps(bundle_heap.JOBS, bundle_heap.compile_into)
    print("\nHeap, from the package")
    heap.print_heaps(heap.JOBS, heap.compile_package)
