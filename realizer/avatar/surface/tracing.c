#include "realizer/avatar/surface/tracing.h"

#include "base/math/curves.h"

void layers_clear(Layers *layers) {
    free(layers->body.items);
    free(layers->cover.items);
}

/* Keeps the facets that reach a height. Returns the bounds of where their edges cross it. */
static Box cut(const Facets *facets, float height, Facets *kept) {
    Box box = EMPTY_BOX;
    kept->count = 0;
    ARRAY_FOREACH(facet, *facets) {
        const Vector *corners = facet->corners;
        int above = (corners[0].y > height) + (corners[1].y > height) + (corners[2].y > height);
        if (above == 0 || above == 3) {
            continue;
        }
        ARRAY_PUSH(*kept, *facet);
        for (int edge = 0; edge < 3; edge++) {
            Vector from = corners[edge];
            Vector to = corners[(edge + 1) % 3];
            if ((from.y > height) != (to.y > height)) {
                box = box_with(box, glms_vec3_lerp(from, to, (height - from.y) / (to.y - from.y)));
            }
        }
    }
    return box;
}

/* Spans each run of spokes that met nothing, as at an armhole. Returns false if none met anything.
 */
static bool close_gaps(float radii[VOLUME_SPOKES]) {
    int last = NONE;
    for (int spoke = 0; spoke < 2 * VOLUME_SPOKES; spoke++) {
        float radius = radii[spoke % VOLUME_SPOKES];
        for (int gap = last + 1; radius > 0 && last != NONE && gap < spoke; gap++) {
            radii[gap % VOLUME_SPOKES] = mix(radii[last % VOLUME_SPOKES], radius,
                                             (float)(gap - last) / (float)(spoke - last));
        }
        last = radius > 0 ? spoke : last;
    }
    return last != NONE;
}

static bool trace_row(Volume *volume, int row, const Layers *layers, Layers *slice) {
    struct Outline *outline = &volume->rows[row];
    float height = volume_row_height(volume, row);
    Box box = cut(&layers->body, height, &slice->body);
    Box cover = cut(&layers->cover, height, &slice->cover);
    box = box_is_empty(box) ? cover : box;
    if (box_is_empty(box)) {
        return false;
    }
    outline->centre = (box.low.z + box.high.z) / 2;
    for (int spoke = 0; spoke < VOLUME_SPOKES; spoke++) {
        Ray ray = {VECTOR(volume->middle, height, outline->centre),
                   azimuth_direction(volume_azimuth(spoke))};
        float radius = facets_farthest(&slice->body, ray);
        outline->radii[spoke] = radius > 0 ? radius : facets_nearest(&slice->cover, ray);
    }
    return close_gaps(outline->radii);
}

/* A row with nothing in it, as under a head with no neck, is a point below or above the nearest. */
bool volume_trace(Volume *volume, const Layers *layers) {
    Layers slice = {0};
    int last = NONE;
    for (int row = 0; row < VOLUME_ROWS; row++) {
        if (trace_row(volume, row, layers, &slice)) {
            for (int empty = 0; last == NONE && empty < row; empty++) {
                volume->rows[empty].centre = volume->rows[row].centre;
            }
            last = row;
        } else {
            volume->rows[row] =
                (struct Outline){.centre = last == NONE ? 0 : volume->rows[last].centre};
        }
    }
    layers_clear(&slice);
    return last != NONE;
}
