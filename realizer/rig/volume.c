#include "realizer/rig/volume.h"

#include "base/math/curves.h"

enum { QUARTER_TURN = VOLUME_SPOKES / 4 };

/* The front ends at this fraction of the half-width. Beyond it, the surface faces sideways. */
static const float front_fraction = 0.92F;

/* Bodies are a little squarer than ellipses, whose exponent is 2. */
static const float squareness = 2.4F;

typedef struct {
    const struct Outline *below, *above;
    float fraction;
} RowPair;

static RowPair rows_at(const Volume *volume, float height) {
    float row =
        clamp((height - volume->bottom) / (volume->top - volume->bottom), 0, 1) * (VOLUME_ROWS - 1);
    int below = (int)fminf(row, VOLUME_ROWS - 2);
    return (RowPair){&volume->rows[below], &volume->rows[below + 1], row - (float)below};
}

Vector volume_centre(const Volume *volume, float height) {
    RowPair pair = rows_at(volume, height);
    return VECTOR(volume->middle, height,
                  mix(pair.below->centre, pair.above->centre, pair.fraction));
}

static Vector on_spoke(const Volume *volume, float height, int spoke) {
    RowPair pair = rows_at(volume, height);
    spoke = (spoke % VOLUME_SPOKES + VOLUME_SPOKES) % VOLUME_SPOKES;
    return add_scaled(volume_centre(volume, height), azimuth_direction(volume_azimuth(spoke)),
                      mix(pair.below->radii[spoke], pair.above->radii[spoke], pair.fraction));
}

Vector volume_point(const Volume *volume, float height, float azimuth) {
    float spokes = fabsf(azimuth) / volume_azimuth(1);
    int before = (int)spokes;
    int sign = azimuth < 0 ? -1 : 1;
    return glms_vec3_lerp(on_spoke(volume, height, sign * before),
                          on_spoke(volume, height, sign * (before + 1)), spokes - (float)before);
}

bool volume_surrounds(const Volume *volume, Vector point) {
    RowPair pair = rows_at(volume, point.y);
    float aside = point.x - volume->middle;
    float ahead = point.z - mix(pair.below->centre, pair.above->centre, pair.fraction);
    float spokes = atan2f(aside, ahead) / volume_azimuth(1) + VOLUME_SPOKES;
    int before = (int)spokes % VOLUME_SPOKES;
    int after = (before + 1) % VOLUME_SPOKES;
    float radius = mix(mix(pair.below->radii[before], pair.above->radii[before], pair.fraction),
                       mix(pair.below->radii[after], pair.above->radii[after], pair.fraction),
                       spokes - floorf(spokes));
    return square(aside) + square(ahead) < square(radius);
}

float volume_half_width(const Volume *volume, float height) {
    float widest = 0;
    for (int spoke = 1; spoke < QUARTER_TURN; spoke++) {
        widest =
            fmaxf(widest, on_spoke(volume, height, spoke).x - on_spoke(volume, height, -spoke).x);
    }
    return widest / 2;
}

Vector volume_front(const Volume *volume, float height, float aside) {
    float wanted = fminf(fabsf(aside), front_fraction * volume_half_width(volume, height));
    Vector point = on_spoke(volume, height, 0);
    for (int spoke = 1; spoke <= QUARTER_TURN; spoke++) {
        Vector next = on_spoke(volume, height, aside < 0 ? -spoke : spoke);
        float from = fabsf(point.x - volume->middle);
        float to = fabsf(next.x - volume->middle);
        if (to >= wanted) {
            point = glms_vec3_lerp(point, next, (wanted - from) / fmaxf(to - from, TINY));
            break;
        }
        point = next;
    }
    return VECTOR(volume->middle + aside, height, point.z);
}

static struct Outline outline_between(const CrossSection *below, const CrossSection *above,
                                      float fraction) {
#define METRES(field) (mix(below->field, above->field, fraction) / 1000)
    struct Outline outline = {.centre = (METRES(front) + METRES(back)) / 2};
    for (int spoke = 1; spoke < VOLUME_SPOKES; spoke++) {
        Vector direction = azimuth_direction(volume_azimuth(spoke));
        float sideways = powf(fabsf(direction.x) / METRES(half_width), squareness);
        float deep = powf(fabsf(direction.z) / (METRES(front) - outline.centre), squareness);
        outline.radii[spoke] = powf(sideways + deep, -1 / squareness);
    }
    outline.radii[0] = METRES(profile) - outline.centre;
    float ears = mix(fmaxf(below->ears, below->half_width), fmaxf(above->ears, above->half_width),
                     fraction) /
                 1000;
    outline.radii[QUARTER_TURN + 1] += ears - METRES(half_width);
    outline.radii[VOLUME_SPOKES - QUARTER_TURN - 1] += ears - METRES(half_width);
    return outline;
}

void volume_from_sections(Volume *volume, const CrossSection *sections, size_t count) {
    assert(count >= 2);
    const CrossSection *last = &sections[count - 1];
    *volume = (Volume){.bottom = (float)sections->height / 1000, .top = (float)last->height / 1000};
    for (int row = 0; row < VOLUME_ROWS; row++) {
        float height = volume_row_height(volume, row) * 1000;
        while (sections + 1 < last && (float)sections[1].height < height) {
            sections++;
        }
        assert(sections[0].height < sections[1].height);
        float fraction =
            (height - (float)sections[0].height) / (float)(sections[1].height - sections[0].height);
        volume->rows[row] = outline_between(sections, sections + 1, fraction);
    }
}

void volume_move(Volume *volume, Vector from, Vector to, float horizontal, float vertical) {
    volume->bottom = to.y + (volume->bottom - from.y) * vertical;
    volume->top = to.y + (volume->top - from.y) * vertical;
    volume->middle = to.x + (volume->middle - from.x) * horizontal;
    for (struct Outline *row = volume->rows; row < volume->rows + VOLUME_ROWS; row++) {
        row->centre = to.z + (row->centre - from.z) * horizontal;
        for (int spoke = 0; spoke < VOLUME_SPOKES; spoke++) {
            row->radii[spoke] *= horizontal;
        }
    }
}
