#include "tests/shared/solids/level.h"

#include <stdio.h>
#include <string.h>

#include "server/sim/save.h"
#include "tests/support/scratch.h"

#define SQUARE "<objectgroup><object id='1' x='0' y='0' width='16' height='16'/></objectgroup>"
#define TILE(id, rest) \
    "<tile id='" #id "'><image source='a.png' width='16' height='16'/>" rest "</tile>"
#define SAYS(properties) "<properties>" properties "</properties>"
#define GROUND "<property name='category' value='ground'/>"

static const char *const TILES[] = {
    TILE(0, SAYS(GROUND) SQUARE),
    TILE(1, SAYS(GROUND) "<objectgroup><object id='1' x='0' y='16'>"
                         "<polygon points='0,0 16,0 16,-16'/></object></objectgroup>"),
    TILE(2, SAYS("<property name='one_way' type='bool' value='true'/>")),
    TILE(3, SAYS("<property name='Sensor' value='True'/>"
                 "<property name='category' value='water'/>")),
    TILE(4, SAYS(GROUND "<property name='friction' value='0.01'/>") SQUARE),
    TILE(5, ""),
    TILE(6, "<objectgroup><object id='1' x='8' y='0' width='8' height='8'/></objectgroup>"),
};

static void note_warning(void *context, const char *message) {
    Level *level = context;
    const size_t size = strlen(level->warnings);
    (void)snprintf(level->warnings + size, sizeof level->warnings - size, "%s\n", message);
}

Level level_from_xml(const char *attributes, const char *layers) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    assert_that(out);
    (void)fprintf(out, "<map version='1.10' tilewidth='16' tileheight='16' %s>", attributes);
    (void)fputs("<tileset firstgid='1' name='set' tilewidth='16' tileheight='16' columns='0'>",
                out);
    for (size_t i = 0; i < COUNT_OF(TILES); i++) {
        (void)fputs(TILES[i], out);
    }
    (void)fprintf(out, "</tileset>%s</map>", layers);
    assert_int_equal(fclose(out), 0);
    const ScratchPath scratch = scratch_create();
    scratch_write(&scratch, "level.tmx", text);
    free(text);
    Level level = {0};
    Error error;
    Folder *folder = NULL;
    assert_ok(folder_open(scratch.text, &folder, &error), &error);
    const Status status = map_load(folder, "level.tmx", NULL, NULL, &level.map, &error);
    folder_close(folder);
    scratch_destroy(&scratch);
    assert_ok(status, &error);
    assert_ok(solids_create(level.map, "level", note_warning, &level, &level.solids, &error),
              &error);
    return level;
}

Level level_from_picture(const char *picture) {
    static const char signs[] = " #/=~i.c";
    const size_t width = strcspn(picture, "\n");
    const size_t height = strlen(picture) / (width + 1);
    char *layer = malloc(2 * width * height + 200);
    assert_that(layer);
    char *end = layer + snprintf(layer, 150,
                                 "<layer id='1' name='walls' width='%zu' height='%zu'>"
                                 "<data encoding='csv'>",
                                 width, height);
    for (const char *sign = picture; *sign; sign++) {
        if (*sign != '\n') {
            *end++ = (char)('0' + (strchr(signs, *sign) - signs));
            *end++ = ',';
        }
    }
    (void)snprintf(end - 1, 50, "</data></layer>");
    char attributes[100];
    (void)snprintf(attributes, sizeof attributes,
                   "orientation='orthogonal' width='%zu' height='%zu'", width, height);
    const Level level = level_from_xml(attributes, layer);
    free(layer);
    return level;
}

void level_destroy(Level *level) {
    solids_destroy(level->solids);
    map_destroy(level->map);
}

static Status count_touch(void *context, Handler handler, NodeId node, NodeId other, const Hit *hit,
                          Error *error) {
    (void)node, (void)hit, (void)error;
    Play *play = context;
    ++*(handler == 1 + TOUCH_CONTACT ? &play->contacts : &play->separations);
    play->last_touched = other;
    return STATUS_OK;
}

static const Terrain *find_terrain(const void *level, const char *name, const char *key) {
    return strcmp(name, "level") == 0 ? solids_find(((const Level *)level)->solids, key) : NULL;
}

static Play *open_scene(const Level *level) {
    Play *play = calloc(1, sizeof *play);
    assert_that(play);
    play->level = level;
    play->map = SCENE_HUD + 1;
    SceneOptions options = scene_default_options();
    options.hooks = (SceneHooks){.context = play, .contact = count_touch};
    options.find_terrain = find_terrain;
    options.terrains = level;
    assert_ok(scene_create(&options, &play->scene, &play->error), &play->error);
    return play;
}

Play *play_create(const Level *level) {
    static const char *const categories[] = {"ground", "water"};
    Play *play = open_scene(level);
    Error *error = &play->error;
    assert_ok(node_create(play->scene, SCENE_ROOT, &play->map, error), error);
    assert_ok(map_bodies_add(play->scene, play->map, level->solids, categories, 2, error), error);
    assert_ok(world_set_gravity(body_world(play->scene), (Vec2){0, -600}, error), error);
    return play;
}

Play *play_restore(const Level *level, const Writer *save, Status *status) {
    Play *play = open_scene(level);
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open(&unpacker, save->bytes, save->size, &failed);
    SceneDecoder *decoder = scene_decoder_create(&(SaveHooks){0});
    assert_that(decoder);
    *status = scene_decoder_read_scene(decoder, &reader, play->scene, &play->error);
    scene_decoder_destroy(decoder);
    reader_free_unpacker(&unpacker);
    return play;
}

void play_destroy(Play *play) {
    scene_destroy(play->scene);
    free(play);
}

Writer play_save(const Play *play) {
    Writer writer = writer_growing(1 << 20);
    SceneEncoder *encoder = scene_encoder_create(&(SaveHooks){0});
    assert_that(encoder);
    scene_encoder_write_scene(encoder, play->scene, &writer);
    scene_encoder_destroy(encoder);
    assert_false(writer.failed);
    return writer;
}

uint64_t play_hash(Play *play) {
    uint64_t hash = 0;
    assert_ok(scene_hash(play->scene, &hash, &play->error), &play->error);
    return hash ^ world_hash(body_world(play->scene));
}

void play_ticks(Play *play, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        scene_begin_tick(play->scene);
        assert_ok(scene_run_physics(play->scene, &play->error), &play->error);
    }
}

void play_set_tile(Play *play, int32_t x, int32_t y, uint32_t gid) {
    assert_ok(map_bodies_set_tile(play->scene, play->map, play->level->solids, 0, (MapCell){x, y},
                                  gid, &play->error),
              &play->error);
}

NodeId play_add(Play *play, ShapeKind kind, Vec2 position, Vec2 velocity) {
    Error *error = &play->error;
    NodeId node = 0;
    assert_ok(node_create(play->scene, SCENE_ROOT, &node, error), error);
    assert_ok(node_teleport(play->scene, node, position.x, position.y, error), error);
    BodyOptions options = world_default_body();
    options.shapes = &(Shape){.kind = kind, .radius = 6, .size = {12, 12}};
    options.shape_count = 1;
    options.velocity = velocity;
    options.settings.friction = 0;
    options.settings.allows_rotation = false;
    assert_ok(body_attach(play->scene, node, &options, error), error);
    for (uint32_t i = 0; i < 4; i++) {
        assert_ok(body_set_handler(play->scene, node, i % 2, i / 2, 1 + i % 2, error), error);
    }
    return node;
}

BodyState play_state(const Play *play, NodeId node) {
    return world_body_state(body_world(play->scene), body_of(play->scene, node));
}

NodeId play_at(Play *play, float x, float y) {
    const QueryArea point = query_circle((Vec2){x, y}, 0);
    QueryResult result;
    assert_ok(query_area(body_world(play->scene), &point, (QueryFilter){0}, &result, &play->error),
              &play->error);
    return result.count ? result.hits->owner : 0;
}

QueryHit play_ray(Play *play, Vec2 from, Vec2 to) {
    QueryResult result;
    assert_ok(query_ray(body_world(play->scene), from, to, false, (QueryFilter){0}, &result,
                        &play->error),
              &play->error);
    return result.count ? *result.hits : (QueryHit){0};
}
