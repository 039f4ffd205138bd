/* `bmld rig`: what was found in an avatar, and what was not. */
#include "cli/commands/commands.h"
#include "cli/io/print.h"
#include "cli/loading/load.h"
#include "libbml.h"

#include <cJSON.h>
#include <string.h>

enum { INDENT_COLUMNS = 2, NAME_COLUMNS = 25, LINE_COLUMNS = 100 };

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const char *text_member(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(member(object, key));
}

static void print_label(const char *label) {
    printf("%*s%-*s ", INDENT_COLUMNS, "", NAME_COLUMNS, label);
}

static void print_list(const char *label, const cJSON *names) {
    const size_t margin = INDENT_COLUMNS + NAME_COLUMNS + 1;
    if (!names->child) {
        return;
    }
    print_label(label);
    size_t column = margin;
    for (const cJSON *name = names->child; name; name = name->next) {
        size_t length = strlen(name->valuestring) + strlen(", ");
        if (column > margin && column + length > LINE_COLUMNS) {
            column = (size_t)printf("\n%*s", (int)margin, "") - 1;
        } else if (column > margin) {
            putchar(' ');
        }
        print_visibly(stdout, name->valuestring);
        putchar(name->next ? ',' : '\n');
        column += length;
    }
}

static void print_bones(const cJSON *report) {
    const cJSON *bones = member(report, "bones");
    printf("\nBones: %d of %d, from %s\n", cJSON_GetArraySize(bones), BML_JOINT_COUNT,
           text_member(report, "bonesFrom"));
    for (const cJSON *bone = bones->child; bone; bone = bone->next) {
        const char *name = text_member(bone, "name");
        print_label(bone->string);
        print_visibly(stdout, name ? name : "");
        printf("%s(node %d)\n", name ? " " : "", member(bone, "node")->valueint);
    }
    print_list("not found", member(report, "missingBones"));
}

static void print_shapes(const char *title, const cJSON *shapes) {
    if (shapes->child) {
        printf("\n%s: %d\n", title, cJSON_GetArraySize(shapes));
    }
    for (const cJSON *shape = shapes->child; shape; shape = shape->next) {
        print_label(shape->string);
        for (const cJSON *target = shape->child; target; target = target->next) {
            print_visibly(stdout, target->string);
            printf(target->valuedouble == 1 ? "%.0s" : "%s%g", " x ", target->valuedouble);
            fputs(target->next ? ", " : "\n", stdout);
        }
    }
}

static void print_face(const cJSON *report) {
    print_shapes("Shapes", member(report, "shapes"));
    print_shapes("Shapes that others stand in for", member(report, "standIns"));
    puts("\nFace");
    print_label("speech by");
    puts(text_member(report, "speech"));
    print_label("gaze by");
    puts(text_member(report, "gaze"));
    print_list("not found", member(report, "missingShapes"));
    print_list("its own, not used", member(report, "unusedTargets"));
}

static void print_surface(const cJSON *report) {
    puts("\nSurface");
    for (const cJSON *part = member(report, "surface")->child; part; part = part->next) {
        print_label(part->string);
        puts(part->valuestring);
    }
    puts("\nSites, in metres: to its left, up, forward");
    for (const cJSON *site = member(report, "sites")->child; site; site = site->next) {
        print_label(site->string);
        const cJSON *point = cJSON_IsArray(site) ? site : member(site, "point");
        for (const cJSON *number = point->child; number; number = number->next) {
            printf("%7.3f", number->valuedouble);
        }
        putchar('\n');
    }
}

static void print_text(const cJSON *report, const char *name) {
    print_visibly(stdout, name);
    printf(": %s, %.2f m tall", text_member(report, "format"),
           member(report, "height")->valuedouble);
    double scale = member(report, "scale")->valuedouble;
    printf(scale == 1 ? "\n" : ", with %g m to its unit\n", scale);
    print_bones(report);
    print_face(report);
    print_surface(report);
}

int command_rig(const Options *options) {
    AvatarOption avatar = {options->operands[0], options->overrides};
    Options loading = {.avatars = {&avatar, .count = (size_t)options->operand_count}};
    Resources resources;
    bool loaded = resources_load(&loading, NULL, &resources);
    if (loaded) {
        char *text = bml_avatar_describe(resources.catalog.avatars.items->avatar);
        cJSON *report = memory_checked(cJSON_Parse(text));
        if (options->wants_json) {
            char *indented = memory_checked(cJSON_Print(report));
            puts(indented);
            free(indented);
        } else {
            print_text(report, resources.catalog.avatars.items->name);
        }
        cJSON_Delete(report);
        free(text);
    }
    resources_clear(&resources);
    return loaded ? EXIT_SUCCESS : EXIT_FAILURE;
}
