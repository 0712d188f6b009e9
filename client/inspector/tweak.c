// Changing a field: a click types a number or turns a flag over, and a drag scrubs a number.
#include "client/inspector/parts.h"

#define SCRUB_SECONDS 0.05

static void set_to(Inspector *inspector, double value) {
    InspectRequest request = {.verb = INSPECT_SET, .node = inspector->tweak.node, .value = value};
    memcpy(request.path, inspector->tweak.field.path, sizeof request.path);
    inspector_ask(inspector, request);
}

void tweak_press(Inspector *inspector, uint32_t index, Vec2 point) {
    const InspectFields *fields = inspector_fields(inspector);
    if (fields && index < fields->count) {
        inspector->tweak = (Tweak){.node = fields->node,
                                   .field = fields->items[index],
                                   .press = {true, true, false, point, point}};
    }
}

void tweak_move(Inspector *inspector, Vec2 point) {
    Tweak *tweak = &inspector->tweak;
    if (tweak->press.is_down && tweak->field.kind != INSPECT_FIELD_FLAG) {
        const double pace = SDL_GetModState() & KMOD_SHIFT ? 0.1 : 1;
        tweak->travel += pace * (double)(point.x - tweak->press.to.x);
        press_move(&tweak->press, point);
        tweak->is_unsent = tweak->press.has_moved;
    }
}

static bool is_in_points(const char *path) {
    static const char *const paths[] = {"x", "y", "z", "width", "height", "body.vx", "body.vy"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (strcmp(path, paths[i]) == 0) {
            return true;
        }
    }
    return false;
}

double tweak_scrubbed(const Tweak *tweak) {
    const InspectField *field = &tweak->field;
    if (field->kind == INSPECT_FIELD_INTEGER) {
        return field->number + round(fabs(field->number) < 100 ? tweak->travel / 4 : tweak->travel);
    }
    const double steps = is_in_points(field->path) || fabs(field->number) >= 10 ? 1 : 100;
    return round((field->number * steps + tweak->travel) * 10) / (10 * steps);
}

void tweak_update(Inspector *inspector) {
    Tweak *tweak = &inspector->tweak;
    if (tweak->is_unsent && (!tweak->press.is_down || inspector->now >= tweak->next_send)) {
        set_to(inspector, tweak_scrubbed(tweak));
        tweak->is_unsent = false;
        tweak->next_send = inspector->now + SCRUB_SECONDS;
    }
}

void tweak_release(Inspector *inspector) {
    Tweak *tweak = &inspector->tweak;
    const Press press = tweak->press;
    if (!press.is_down) {
        return;
    }
    tweak->press = (Press){0};
    inspector->next_look = 0;
    if (press.has_moved) {
        tweak_update(inspector);
    } else if (tweak->field.kind == INSPECT_FIELD_FLAG) {
        set_to(inspector, tweak->field.number == 0);
    } else {
        const int digits = tweak->field.kind == INSPECT_FIELD_INTEGER ? 17 : 7;
        snprintf(tweak->text, sizeof tweak->text, "%.*g", digits, tweak->field.number);
        memcpy(tweak->first_text, tweak->text, sizeof tweak->text);
        tweak->is_typing = tweak->is_fresh = true;
    }
}

void tweak_submit(Inspector *inspector) {
    Tweak *tweak = &inspector->tweak;
    char *end;
    const double value = strtod(tweak->text, &end);
    if (end == tweak->text || end[strspn(end, " ")] != '\0' || !isfinite(value)) {
        char remark[MESSAGE_TEXT_BYTES];
        snprintf(remark, sizeof remark, "\"%s\" is not a number. Write one such as 40 or -2.5.",
                 tweak->text);
        inspector_remark(inspector, true, remark);
        return;
    }
    // The text is rounded, and the field may have moved on, so an untouched one changes nothing.
    if (strcmp(tweak->text, tweak->first_text) != 0) {
        set_to(inspector, value);
    }
    *tweak = (Tweak){0};
    inspector->next_look = inspector->remark_until = 0;
}
