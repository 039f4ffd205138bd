#include "base/json/numbers.h"
#include "base/clock.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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

cJSON *json_float(float value) {
    char text[sizeof "-1.23456789e-45"];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)value);
        if (strtof(text, NULL) == value) {
            break;
        }
    }
    return cJSON_CreateNumber(strtod(text, NULL));
}

cJSON *json_floats(const float *values, int count) {
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < count; i++) {
        cJSON_AddItemToArray(array, json_float(values[i]));
    }
    return array;
}

void json_add_seconds(cJSON *object, const char *key, BmlTime time) {
    cJSON_AddItemToObject(object, key,
                          time == BML_NEVER ? cJSON_CreateNull()
                                            : cJSON_CreateNumber(time_to_seconds(time)));
}
