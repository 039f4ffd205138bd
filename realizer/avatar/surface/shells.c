/* Hair, glasses and skin are told apart by not being joined, since their names may say nothing.
 * Exporters split a surface along its texture's seams, so vertices at one place count as joined. */
#include "realizer/avatar/surface/mesh.h"

typedef struct {
    Vector point;
    uint32_t vertex;
} Entry;

/* Any order will do that brings equal points together. */
static int compare_places(const void *a, const void *b) {
    for (int axis = 0; axis < 3; axis++) {
        int order =
            COMPARE(((const Entry *)a)->point.raw[axis], ((const Entry *)b)->point.raw[axis]);
        if (order != 0) {
            return order;
        }
    }
    return 0;
}

static uint32_t root_of(uint32_t *parents, uint32_t vertex) {
    while (parents[vertex] != vertex) {
        vertex = parents[vertex] = parents[parents[vertex]];
    }
    return vertex;
}

/* The root of a set is its first vertex. */
static void join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

void mesh_find_shells(Mesh *mesh) {
    uint32_t count = (uint32_t)mesh->vertices.count;
    Vertex *vertices = mesh->vertices.items;
    uint32_t *parents = memory_allocate_array(count, sizeof *parents);
    Entry *entries = memory_allocate_array(count, sizeof *entries);
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = i;
        entries[i] = (Entry){vertices[i].point, i};
    }
    qsort(entries, count, sizeof *entries, compare_places);
    for (uint32_t i = 1; i < count; i++) {
        if (compare_places(&entries[i - 1], &entries[i]) == 0) {
            join(parents, entries[i - 1].vertex, entries[i].vertex);
        }
    }
    ARRAY_FOREACH(triangle, mesh->triangles) {
        join(parents, triangle->corners[0], triangle->corners[1]);
        join(parents, triangle->corners[0], triangle->corners[2]);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t root = root_of(parents, i);
        vertices[i].shell = root == i ? mesh->shell_count++ : vertices[root].shell;
    }
    free(entries);
    free(parents);
}
