#include "bml/sigml/sigml.h"

#include "bml/sigml/sentence.h"

#include <string.h>

bool sigml_is_root(const XmlNode *root) {
    return xml_is(root, "sigml") || xml_is(root, "hamgestural_sign") || xml_is(root, "hns_sign");
}

bool sigml_is_mentioned(BmlBytes text) {
    return memmem(text.data, text.length, "<sigml", strlen("<sigml")) ||
           memmem(text.data, text.length, "_sign", strlen("_sign"));
}

const XmlNode *sigml_first_sign(const XmlNode *root) {
    return strcmp(root->name, "sigml") == 0 ? xml_element_from(root->child) : root;
}

const XmlNode *sigml_next_sign(const XmlNode *sign) {
    return xml_element_from(sign->next);
}

bool sigml_lower(Lowering *lowering, const XmlNode *root) {
    Sentence sentence = {.speed = 1};
    cJSON_AddStringToObject(lowering->message, "composition", "APPEND");
    for (const XmlNode *sign = sigml_first_sign(root);
         sign && !lowering_is_full(lowering) && !sentence.is_past_limit;
         sign = sigml_next_sign(sign)) {
        sentence_add(&sentence, lowering, sign, !sigml_next_sign(sign));
    }
    if (!sigml_first_sign(root)) {
        lowering_warn(lowering, root, "<sigml> holds no sign");
    }
    return sentence.end > 0 && !sentence.is_past_limit;
}
