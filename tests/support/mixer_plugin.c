/* A card's controls for real libasound, as an external plugin. Each control is a file in FOLDER/CARD/, named as the
 * control is, that holds "value highest lowest_dB highest_dB", with dB in hundredths. Equal dB: it has no scale. */
#include <alsa/asoundlib.h>
#include <alsa/control_external.h>
#include <dirent.h>

typedef struct { snd_ctl_ext_t ext; char folder[512]; struct dirent **names; int count; } card_t;
typedef struct { long value, highest, lowest_db, highest_db; } control_t;

static FILE *file_of(snd_ctl_ext_t *ext, snd_ctl_ext_key_t key, const char *mode) {
    card_t *card = ext->private_data;
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", card->folder, card->names[key]->d_name);
    return fopen(path, mode);
}

static control_t load(snd_ctl_ext_t *ext, snd_ctl_ext_key_t key) {
    control_t control = {0};
    FILE *file = file_of(ext, key, "r");
    fscanf(file, "%ld %ld %ld %ld", &control.value, &control.highest, &control.lowest_db, &control.highest_db);
    fclose(file);
    return control;
}

static int count(snd_ctl_ext_t *ext) { return ((card_t *)ext->private_data)->count; }

static int list(snd_ctl_ext_t *ext, unsigned offset, snd_ctl_elem_id_t *id) {
    snd_ctl_elem_id_set_interface(id, SND_CTL_ELEM_IFACE_MIXER);
    snd_ctl_elem_id_set_name(id, ((card_t *)ext->private_data)->names[offset]->d_name);
    return 0;
}

static snd_ctl_ext_key_t find(snd_ctl_ext_t *ext, const snd_ctl_elem_id_t *id) {
    card_t *card = ext->private_data;
    for (int key = 0; key < card->count; key++)
        if (!strcmp(card->names[key]->d_name, snd_ctl_elem_id_get_name(id))) return key;
    return SND_CTL_EXT_KEY_NOT_FOUND;
}

static int attribute(snd_ctl_ext_t *ext, snd_ctl_ext_key_t key, int *type, unsigned *access, unsigned *values) {
    control_t control = load(ext, key);
    *type = control.highest == 1 ? SND_CTL_ELEM_TYPE_BOOLEAN : SND_CTL_ELEM_TYPE_INTEGER;
    *access = SND_CTL_EXT_ACCESS_READWRITE;
    if (control.lowest_db != control.highest_db) *access |= SND_CTL_EXT_ACCESS_TLV_READ | SND_CTL_EXT_ACCESS_TLV_CALLBACK;
    *values = 1;
    return 0;
}

static int range(snd_ctl_ext_t *ext, snd_ctl_ext_key_t key, long *lowest, long *highest, long *step) {
    *lowest = *step = 0;
    *highest = load(ext, key).highest;
    return 0;
}

static int scale(snd_ctl_ext_t *ext, snd_ctl_ext_key_t key, int writing, unsigned id, unsigned *tlv, unsigned size) {
    control_t control = load(ext, key);
    unsigned content[] = {SND_CTL_TLVT_DB_MINMAX, 8, control.lowest_db, control.highest_db};
    memcpy(tlv, content, sizeof content);
    return 0;
}

static int get(snd_ctl_ext_t *ext, snd_ctl_ext_key_t key, long *value) {
    *value = load(ext, key).value;
    return 0;
}

static int set(snd_ctl_ext_t *ext, snd_ctl_ext_key_t key, long *value) {
    FILE *file = file_of(ext, key, "r+"); /* in place, as a test's thread may be reading it */
    fprintf(file, "%5ld", *value);
    fclose(file);
    return 1;
}

static int no_event(snd_ctl_ext_t *ext, snd_ctl_elem_id_t *id, unsigned *mask) { return -EAGAIN; }
static int is_control(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static const snd_ctl_ext_callback_t callbacks = {
    .elem_count = count, .elem_list = list, .find_elem = find, .get_attribute = attribute,
    .get_integer_info = range, .read_integer = get, .write_integer = set, .read_event = no_event,
};

SND_CTL_PLUGIN_DEFINE_FUNC(files) {
    snd_config_t *node;
    const char *folder;
    card_t *card = calloc(1, sizeof *card);
    snd_config_search(conf, "folder", &node);
    snd_config_get_string(node, &folder);
    snprintf(card->folder, sizeof card->folder, "%s/%s", folder, strchr(name, ':') + 1);
    if ((card->count = scandir(card->folder, &card->names, is_control, alphasort)) < 0) return -ENODEV;
    card->ext = (snd_ctl_ext_t){
        .version = SND_CTL_EXT_VERSION, .poll_fd = -1, .callback = &callbacks, .private_data = card, .tlv.c = scale,
    };
    int error = snd_ctl_ext_create(&card->ext, name, mode);
    *handlep = card->ext.handle;
    return error;
}
SND_CTL_PLUGIN_SYMBOL(files);
