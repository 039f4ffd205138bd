#include "bml/json/formats.h"

#include "bml/bml10/bml10.h"
#include "bml/sigml/sigml.h"

static const struct {
    bool (*is_root)(const XmlNode *root);
    bool (*lower)(Lowering *lowering, const XmlNode *root);
} readers[] = {
    {bml10_is_root, bml10_lower},
    {sigml_is_root, sigml_lower},
};

#define ROOT_NAMES "<bml> or <sigml>"

bool formats_lower(Lowering *lowering, const XmlNode *root) {
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i].is_root(root)) {
            return readers[i].lower(lowering, root);
        }
    }
    lowering_warn(lowering, root, "<%s> is no message; XML begins with " ROOT_NAMES,
                  excerpt(root->name).text);
    return false;
}
