#include "server/host/surveyor.h"

#include "protocol/survey.h"
#include "server/sim/body.h"
#include "server/sim/observe.h"
#include "shared/math/transform.h"
#include "shared/physics/inspect.h"

#define PAUSE_SECONDS 0.05

typedef struct {
    const Scene *scene;
    uint32_t player;
    SurveyPlace place;
    enum { WALK_VISIBLE, WALK_DYNAMIC, WALK_STATIC } takes;
} Walk;

static bool is_taken(const Walk *walk, BodyId body) {
    if (walk->takes == WALK_VISIBLE) {
        return observe_shows(walk->scene, walk->place.slot, walk->player);
    }
    return world_body_settings(body_world(walk->scene), body).dynamic ==
           (walk->takes == WALK_DYNAMIC);
}

// Moves on to a piece that the walk takes, and gives its body, or zero at the end.
static BodyId find_piece(Walk *walk, InspectedPiece *piece) {
    SurveyPlace *place = &walk->place;
    for (; place->slot < observe_slot_count(walk->scene);
         *place = (SurveyPlace){.slot = place->slot + 1}) {
        const Appearance *look = observe_appearance(walk->scene, place->slot);
        const BodyId body = look ? body_of(walk->scene, look->words[WORD_ID]) : 0;
        if (body && is_taken(walk, body) &&
            inspect_piece(body_world(walk->scene), body, place->piece, piece)) {
            place->side = place->side < piece->side_count ? place->side : 0; // It may have changed.
            return body;
        }
    }
    *place = (SurveyPlace){0};
    return 0;
}

static SurveyedState state_of(const World *world, BodyId body) {
    if (!world_body_settings(world, body).dynamic) {
        return SURVEYED_STATIC;
    }
    return world_body_is_sleeping(world, body) ? SURVEYED_SLEEPING : SURVEYED_DYNAMIC;
}

// The edges of a chain are pieces of their own, and are joined up again here.
static bool take_outline(Walk *walk, SurveyOutline *out) {
    InspectedPiece piece;
    const BodyId body = find_piece(walk, &piece);
    if (!body) {
        return false;
    }
    const World *world = body_world(walk->scene);
    SurveyPlace *place = &walk->place;
    *out = (SurveyOutline){world_body_owner(world, body),
                           state_of(world, body),
                           piece.radius,
                           1,
                           {piece.corners[place->side]}};
    for (bool goes_on = true; goes_on && out->point_count < SURVEY_POINTS_MAX;) {
        const Vec2 end = piece.corners[++place->side];
        if (piece.radius == 0) {
            out->points[out->point_count++] = end;
        }
        if (place->side == piece.side_count) {
            *place = (SurveyPlace){place->slot, place->piece + 1, 0};
            goes_on = piece.side_count == 1 && piece.radius == 0 &&
                      inspect_piece(world, body, place->piece, &piece) && piece.side_count == 1 &&
                      piece.radius == 0 && piece.corners[0].x == end.x &&
                      piece.corners[0].y == end.y;
        }
    }
    return true;
}

// Gives how many outlines fitted.
static uint32_t fill_page(Walk *walk, Writer *writer) {
    for (uint32_t count = 0;; count++) {
        const SurveyPlace before = walk->place;
        const size_t size = writer->size;
        SurveyOutline outline;
        if (!take_outline(walk, &outline)) {
            return count;
        }
        survey_write_outline(writer, &outline);
        if (writer->failed) {
            writer_rewind(writer, size);
            walk->place = before;
            return count;
        }
    }
}

void surveyor_answer(const Lobby *lobby, Guest *guest, Reader *request, double now) {
    const LobbyOptions *options = &lobby->shared.options;
    Walk walk = {match_scene(guest->table->room.match),
                 guest->seat.spectates ? 0 : guest->seat.player, survey_read_place(request),
                 WALK_VISIBLE};
    if (*request->failed || now < guest->next_survey) {
        return;
    }
    guest->next_survey = now + PAUSE_SECONDS;
    const Address address = transport_peer_info(options->transport, guest->peer).address;
    if (options->shows_bodies != SHOWS_BODIES_TO_ALL &&
        !(options->shows_bodies == SHOWS_BODIES_TO_LOCAL && address_is_loopback(address))) {
        survey_send_page(options->transport, guest->peer,
                         (SurveyPage){.outcome = SURVEY_REFUSED, .from = walk.place}, &(Writer){0},
                         0);
        return;
    }
    SurveyPage page = {.outcome = SURVEY_MORE_FOLLOW};
    for (int number = 1; page.outcome == SURVEY_MORE_FOLLOW; number++) {
        uint8_t bytes[SURVEY_OUTLINE_BYTES_MAX];
        Writer writer = writer_into(bytes, sizeof bytes);
        page.from = walk.place;
        const uint32_t count = fill_page(&walk, &writer);
        page.next = walk.place;
        if (number == SURVEY_PAGES_PER_ANSWER || survey_same_place(page.next, (SurveyPlace){0})) {
            page.outcome = SURVEY_ANSWERED;
        }
        survey_send_page(options->transport, guest->peer, page, &writer, count);
    }
}

static void add_to_plan(Walk walk, Plan *plan) {
    static const PlanState STATES[] = {[SURVEYED_STATIC] = PLAN_STATIC,
                                       [SURVEYED_DYNAMIC] = PLAN_DYNAMIC,
                                       [SURVEYED_SLEEPING] = PLAN_SLEEPING};
    for (SurveyOutline outline; take_outline(&walk, &outline);) {
        if (plan->outline_count == PLAN_OUTLINES_MAX ||
            plan->point_count + outline.point_count > PLAN_POINTS_MAX) {
            plan->is_cut = true;
            return;
        }
        plan->outlines[plan->outline_count++] =
            (PlanOutline){outline.node, STATES[outline.state], outline.radius, plan->point_count,
                          outline.point_count};
        const BodyState body =
            world_body_state(body_world(walk.scene), body_of(walk.scene, outline.node));
        const Transform to_scene = transform_from_parts(body.position, body.rotation, (Vec2){1, 1});
        for (uint32_t i = 0; i < outline.point_count; i++) {
            plan->points[plan->point_count++] = transform_point(to_scene, outline.points[i]);
        }
    }
}

void surveyor_plan(const Room *room, Plan *out) {
    out->tick = out->outline_count = out->point_count = 0;
    out->width = room->info->width;
    out->height = room->info->height;
    out->is_cut = false;
    if (room->match) {
        out->tick = match_current_tick(room->match);
        add_to_plan((Walk){.scene = match_scene(room->match), .takes = WALK_DYNAMIC}, out);
        add_to_plan((Walk){.scene = match_scene(room->match), .takes = WALK_STATIC}, out);
    }
}
