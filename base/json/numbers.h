/* Floats as members of a JSON object, without the noise digits that widening them would add. */
#pragma once

#include "libbml.h"

#include <cJSON.h>

/* A position, to a hundredth of a millimetre. */
void json_add_metres(cJSON *object, const char *key, const float point[3]);

/* These keep about as many digits as a float has. */
void json_add_rotation(cJSON *object, const char *key, const float rotation[4]);
void json_add_factor(cJSON *object, const char *key, float factor);

/* To four decimals, as in frames. */
void json_add_pixels(cJSON *object, const char *key, float pixels);
void json_add_pixel_point(cJSON *object, const char *key, const float point[2]);

/* With the fewest digits that read back as the same float. */
cJSON *json_float(float value);
cJSON *json_floats(const float *values, int count);

/* null for BML_NEVER. */
void json_add_seconds(cJSON *object, const char *key, BmlTime time);
