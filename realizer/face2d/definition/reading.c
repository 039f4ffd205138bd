#include "realizer/face2d/definition/reading.h"

#include <string.h>

_Static_assert(MAX_LIST_ITEMS == 256, "LIST_OF names the limit");

bool read_list(Value value, bool (*read)(Value, void *), void *out) {
    if (!cJSON_IsArray(value.json) || !value.json->child) {
        return value_refuse(value, "an array of one or more items");
    }
    if (cJSON_GetArraySize(value.json) > MAX_LIST_ITEMS) {
        return reader_refuse(value.reader, value.path, "this array is past the limit of %d items",
                             MAX_LIST_ITEMS);
    }
    bool usable = true;
    size_t index = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, value.json) {
        usable &= read(value_element(value, item, PATH_INDEX(value.path, index++)), out);
    }
    return usable;
}

bool read_one_or_more(Value value, bool (*read)(Value, void *), void *out) {
    return cJSON_IsArray(value.json) ? read_list(value, read, out) : read(value, out);
}

bool read_as(Value value, const Field *field, void *out) {
    value.field = field;
    return value_read(value, out);
}

bool read_form(Value value, const Form *form, void *out) {
    form_fill_defaults(form, out);
    return read_as(value, &(Field){.type = FIELD_OBJECT, .form = form}, out);
}

bool read_name(Value value, void *out) {
    const char *name = cJSON_GetStringValue(value.json);
    *(const char **)out = name;
    if (!name || !*name || strpbrk(name, " \t\r\n")) {
        return value_refuse(value, "a name in quotes, with no spaces");
    }
    return strlen(name) <= MAX_FACE_NAME_BYTES ||
           reader_refuse(value.reader, value.path, "this name is past the limit of %d bytes",
                         MAX_FACE_NAME_BYTES);
}

int name_set_add(NameSet *names, const char *name) {
    ARRAY_FOREACH(known, *names) {
        if (strcmp(name, *known) == 0) {
            return (int)(known - names->items);
        }
    }
    ARRAY_PUSH(*names, memory_copy_text(name));
    return (int)names->count - 1;
}
