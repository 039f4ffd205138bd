#include "base/json/numbers.h"

#include <math.h>

static const double steps_in_a_metre = 1e5, steps_in_a_unit = 1e6, steps_in_a_pixel = 1e4;

/* Adding zero turns -0 into 0. */
static cJSON *rounded(float value, double steps) {
    return cJSON_CreateNumber(round(value * steps) / steps + 0.0);
}

static void add_array(cJSON *object, const char *key, const float *values, int count,
                      double steps) {
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (int i = 0; i < count; i++) {
        cJSON_AddItemToArray(array, rounded(values[i], steps));
    }
}

void json_add_metres(cJSON *object, const char *key, const float point[3]) {
    add_array(object, key, point, 3, steps_in_a_metre);
}

void json_add_rotation(cJSON *object, const char *key, const float rotation[4]) {
    add_array(object, key, rotation, 4, steps_in_a_unit);
}

void json_add_factor(cJSON *object, const char *key, float factor) {
    cJSON_AddItemToObject(object, key, rounded(factor, steps_in_a_unit));
}

void json_add_pixels(cJSON *object, const char *key, float pixels) {
    cJSON_AddItemToObject(object, key, rounded(pixels, steps_in_a_pixel));
}

void json_add_pixel_point(cJSON *object, const char *key, const float point[2]) {
    add_array(object, key, point, 2, steps_in_a_pixel);
}
