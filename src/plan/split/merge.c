#include "plan/split/merge.h"

#include "base/parallel.h"

enum { DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(const sort_key *from, sort_key *to, size_t count, int shift)
{
    size_t starts[DIGITS + 1] = { 0 };
    for (size_t i = 0; i < count; i++)
        starts[(from[i].rank >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].rank >> shift) % DIGITS]++] = from[i];
}

/* A radix sort: stable, and it skips the digits in which no two lengths differ. */
bool run_sort(split_run *run)
{
    const size_t count = run->keys.count;
    sort_key *spare = malloc((count + 1) * sizeof *spare);
    if (!spare)
        return false;
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++)
        differing |= run->keys.items[i].rank ^ run->keys.items[0].rank;
    for (int shift = 0; differing; shift += DIGIT_BITS, differing >>= DIGIT_BITS) {
        if (differing % DIGITS == 0)
            continue;
        sort_key *unsorted = run->keys.items;
        sort_by_digit(unsorted, spare, count, shift);
        run->keys.items = spare;
        spare = unsorted;
    }
    free(spare);
    run->places = calloc(count + 1, sizeof *run->places);
    return run->places != NULL;
}

typedef struct {
    const sort_key *next, *end;
    const split_run *run;
} run_cursor;

static bool precedes(const run_cursor *a, const run_cursor *b)
{
    return a->next->rank != b->next->rank ? a->next->rank < b->next->rank : a->run < b->run;
}

static inline void sift_down(run_cursor *heap, size_t count, size_t at)
{
    const run_cursor sinking = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &sinking))
            break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

/* How many of a run's keys lie before a slice. Slices divide the longest run evenly. */
static size_t keys_before(const split_run *run, const split_run *longest, size_t slice, size_t slices)
{
    const size_t divide = longest->keys.count * slice / slices;
    if (slice == 0 || run == longest)
        return divide;
    if (divide == longest->keys.count)
        return run->keys.count;
    const run_cursor first_of_slice = { .next = &longest->keys.items[divide], .run = longest };
    size_t low = 0;
    for (size_t high = run->keys.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (precedes(&(run_cursor){ .next = &run->keys.items[middle], .run = run }, &first_of_slice))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void merge_slice(const split_run *runs, size_t count, size_t slice)
{
    const split_run *longest = runs;
    for (const split_run *run = runs; run < runs + count; run++)
        longest = run->keys.count > longest->keys.count ? run : longest;
    run_cursor heap[MAX_THREADS];
    size_t left = 0;
    uint32_t place = 0;
    for (const split_run *run = runs; run < runs + count; run++) {
        const size_t first = keys_before(run, longest, slice, count),
                     end = keys_before(run, longest, slice + 1, count);
        place += (uint32_t)first;
        if (first < end)
            heap[left++] = (run_cursor){ run->keys.items + first, run->keys.items + end, run };
    }
    for (size_t at = left / 2; at-- > 0;)
        sift_down(heap, left, at);
    for (run_cursor *least = heap; left; sift_down(heap, left, 0)) {
        least->run->places[least->next->index] = place++;
        if (++least->next == least->end)
            *least = heap[--left];
    }
}
