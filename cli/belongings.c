#include "cli/belongings.h"

#include "cli/faces.h"
#include "cli/files.h"
#include "cli/naming.h"
#include "cli/print.h"
#include "cli/shelf.h"

#include <dirent.h>
#include <string.h>
#include <uv.h>

static const char builtin_name[] = "builtin", builtin_path[] = "/character.glb";

static void print_issues(const BmlAvatar *avatar, BmlAvatarFile file, const char *path) {
    size_t count = 0;
    const BmlIssue *issues = bml_avatar_issues(avatar, file, &count);
    for (size_t i = 0; i < count; i++) {
        print_visibly(stderr, path);
        print_issue(stderr, bml_avatar_rig(avatar) ? "warning" : "error", issues[i]);
    }
}

static BmlAvatar *read_avatar(Shelf *shelf, BmlBytes model, const char *path,
                              const char *overrides_path) {
    BmlAvatarFiles files = {model, .fetch = shelf_fetch, .context = shelf};
    if (overrides_path && !(files.overrides = file_read(overrides_path)).data) {
        file_explain_failure(overrides_path);
        return NULL;
    }
    BmlAvatar *avatar = bml_avatar_read(&files);
    free((char *)files.overrides.data);
    print_issues(avatar, BML_IN_MODEL, path);
    print_issues(avatar, BML_IN_OVERRIDES, overrides_path);
    if (!bml_avatar_rig(avatar)) {
        bml_avatar_destroy(avatar);
        return NULL;
    }
    return avatar;
}

static bool add_avatar(Belongings *belongings, const char *name, const char *path,
                       const char *overrides_path) {
    BmlBytes model = file_read(path);
    if (!model.data) {
        file_explain_failure(path);
        return false;
    }
    Shelf shelf = shelf_create(path);
    BmlAvatar *avatar = read_avatar(&shelf, model, path, overrides_path);
    if (avatar) {
        char *prefix = memory_format("/avatars/%s/", name);
        char *served = memory_format("%s%s", prefix, basename(path));
        assets_add(&belongings->assets, served, model);
        shelf_publish(&shelf, avatar, prefix, &belongings->assets);
        wardrobe_add(&belongings->wardrobe, name, avatar, served);
        free(prefix);
    } else {
        free((char *)model.data);
    }
    shelf_clear(&shelf);
    return avatar != NULL;
}

static bool load_avatar(Belongings *belongings, AvatarOption option) {
    const char *path = NULL;
    char *name = name_split(option.argument, "avatar", &path);
    bool is_taken = strcmp(name, builtin_name) == 0 || wardrobe_find(&belongings->wardrobe, name);
    bool loaded = name_check(name, is_taken, "avatar") &&
                  add_avatar(belongings, name, path, option.overrides);
    free(name);
    return loaded;
}

bool belongings_load(const Options *options, Belongings *belongings) {
    *belongings = (Belongings){0};
    ARRAY_FOREACH(option, options->avatars) {
        if (!load_avatar(belongings, *option)) {
            return false;
        }
    }
    wardrobe_add(&belongings->wardrobe, builtin_name, avatar_create_builtin(), builtin_path);
    bool loaded = faces_load(options, &belongings->wardrobe, &belongings->assets);
    belongings->dialect = options->server.dialect;
    belongings->dialect.animations = belongings->wardrobe.animations.items;
    belongings->dialect.animation_count = belongings->wardrobe.animations.count;
    return loaded;
}

static bool add_page(Assets *assets, const char *folder, const char *name) {
    char *path = memory_format("%s/%s", folder, name);
    BmlBytes bytes = file_read(path);
    if (bytes.data) {
        assets_add(assets, memory_format("/%s", name), bytes);
    } else {
        file_explain_failure(path);
    }
    free(path);
    return bytes.data != NULL;
}

bool belongings_add_pages(Belongings *belongings) {
    char program[PATH_MAX] = "";
    uv_exepath(program, &(size_t){sizeof program});
    char *folder = memory_format("%.*sweb", (int)(basename(program) - program), program);
    DIR *listing = opendir(folder);
    bool added = true;
    for (struct dirent *entry = NULL; added && listing && (entry = readdir(listing));) {
        if (entry->d_type != DT_DIR && entry->d_name[0] != '.') {
            added = add_page(&belongings->assets, folder, entry->d_name);
        }
    }
    if (listing) {
        closedir(listing);
    }
    free(folder);
    return added;
}

void belongings_clear(Belongings *belongings) {
    wardrobe_clear(&belongings->wardrobe);
    assets_clear(&belongings->assets);
}
