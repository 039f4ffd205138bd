#include "realizer/rig/volume.h"

#include "base/math/curves.h"

enum { QUARTER_TURN = VOLUME_SPOKES / 4 };

/* The front ends at this share of the half-width. Beyond it, the surface faces sideways. */
static const float front_share = 0.92F;

/* Bodies are a little squarer than ellipses, whose exponent is 2. */
static const float squareness = 2.4F;

typedef struct {
    const struct Outline *below, *above;
    float share;
} Level;

static Level level_at(const Volume *volume, float height) {
    float row =
        clamp((height - volume->bottom) / (volume->top - volume->bottom), 0, 1) * (VOLUME_ROWS - 1);
    int below = (int)fminf(row, VOLUME_ROWS - 2);
    return (Level){&volume->rows[below], &volume->rows[below + 1], row - (float)below};
}

Vector volume_centre(const Volume *volume, float height) {
    Level level = level_at(volume, height);
    return VECTOR(volume->middle, height,
                  mix(level.below->centre, level.above->centre, level.share));
}

static Vector on_spoke(const Volume *volume, float height, int spoke) {
    Level level = level_at(volume, height);
    spoke = (spoke % VOLUME_SPOKES + VOLUME_SPOKES) % VOLUME_SPOKES;
    return add_scaled(volume_centre(volume, height), azimuth_direction(volume_azimuth(spoke)),
                      mix(level.below->radii[spoke], level.above->radii[spoke], level.share));
}

Vector volume_point(const Volume *volume, float height, float azimuth) {
    float spokes = fabsf(azimuth) / volume_azimuth(1);
    int before = (int)spokes;
    int sign = azimuth < 0 ? -1 : 1;
    return glms_vec3_lerp(on_spoke(volume, height, sign * before),
                          on_spoke(volume, height, sign * (before + 1)), spokes - (float)before);
}

bool volume_surrounds(const Volume *volume, Vector point) {
    Level level = level_at(volume, point.y);
    float aside = point.x - volume->middle;
    float ahead = point.z - mix(level.below->centre, level.above->centre, level.share);
    float spokes = atan2f(aside, ahead) / volume_azimuth(1) + VOLUME_SPOKES;
    int before = (int)spokes % VOLUME_SPOKES;
    int after = (before + 1) % VOLUME_SPOKES;
    float radius = mix(mix(level.below->radii[before], level.above->radii[before], level.share),
                       mix(level.below->radii[after], level.above->radii[after], level.share),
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
    float wanted = fminf(fabsf(aside), front_share * volume_half_width(volume, height));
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

static struct Outline outline_between(const Ring *below, const Ring *above, float share) {
#define METRES(field) (mix(below->field, above->field, share) / 1000)
    struct Outline outline = {.centre = (METRES(front) + METRES(back)) / 2};
    for (int spoke = 1; spoke < VOLUME_SPOKES; spoke++) {
        Vector direction = azimuth_direction(volume_azimuth(spoke));
        float across = powf(fabsf(direction.x) / METRES(half_width), squareness);
        float deep = powf(fabsf(direction.z) / (METRES(front) - outline.centre), squareness);
        outline.radii[spoke] = powf(across + deep, -1 / squareness);
    }
    outline.radii[0] = METRES(profile) - outline.centre;
    float ears =
        mix(fmaxf(below->ears, below->half_width), fmaxf(above->ears, above->half_width), share) /
        1000;
    outline.radii[QUARTER_TURN + 1] += ears - METRES(half_width);
    outline.radii[VOLUME_SPOKES - QUARTER_TURN - 1] += ears - METRES(half_width);
    return outline;
}

void volume_from_rings(Volume *volume, const Ring *rings, size_t count) {
    const Ring *last = &rings[count - 1];
    *volume = (Volume){.bottom = (float)rings->height / 1000, .top = (float)last->height / 1000};
    for (int row = 0; row < VOLUME_ROWS; row++) {
        float height = volume_row_height(volume, row) * 1000;
        while (rings + 1 < last && (float)rings[1].height < height) {
            rings++;
        }
        float share =
            (height - (float)rings[0].height) / (float)(rings[1].height - rings[0].height);
        volume->rows[row] = outline_between(rings, rings + 1, share);
    }
}

void volume_move(Volume *volume, Vector from, Vector to, float girth, float tallness) {
    volume->bottom = to.y + (volume->bottom - from.y) * tallness;
    volume->top = to.y + (volume->top - from.y) * tallness;
    volume->middle = to.x + (volume->middle - from.x) * girth;
    for (struct Outline *row = volume->rows; row < volume->rows + VOLUME_ROWS; row++) {
        row->centre = to.z + (row->centre - from.z) * girth;
        for (int spoke = 0; spoke < VOLUME_SPOKES; spoke++) {
            row->radii[spoke] *= girth;
        }
    }
}
