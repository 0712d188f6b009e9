#include "client/panel/form.h"

#include "shared/base/utf8.h"

enum { CORNER = 8, ARROW_WIDTH = 34 };

void form_reset(Form *form) {
    *form = (Form){.sketch = form->sketch, .now = form->now, .uses_pad = form->uses_pad};
}

void form_begin(Form *form, Sketch sketch, double now) {
    form->sketch = sketch;
    form->now = now;
    form_steer(form, way_repeat(&form->stepper, now));
    form->count = 0;
}

void form_end(Form *form) {
    if (!form_focused(form)) {
        form->has_steered = form->keypad.is_open = false;
    }
    if (form->keypad.is_open) {
        form_draw_keypad(form);
    }
}

static const FormItem *find(const Form *form, FormKey key) {
    for (uint32_t i = 0; i < form->count; i++) {
        if (form_same(form->items[i].key, key)) {
            return &form->items[i];
        }
    }
    return NULL;
}

const FormItem *form_focused(const Form *form) {
    return find(form, form->focus);
}

bool form_is_typing(const Form *form) {
    const FormItem *item = form_focused(form);
    return item && item->field.text;
}

void form_focus(Form *form, const FormItem *item) {
    if (form_same(form->focus, item->key)) {
        return;
    }
    form->focus = item->key;
    form->keypad.is_open = false;
    form->editor = (Editor){0};
    form->scroll = 0;
    form->blink_start = form->now;
    if (item->field.text) {
        editor_set(&form->editor, item->field.text);
    }
}

void form_suggest(Form *form, FormKey key) {
    const FormItem *item = find(form, key);
    if (item && !form->has_steered) {
        form_focus(form, item);
    }
}

static FormItem *declare(Form *form, FormKey key, Area area, const char *label) {
    REQUIRE(form->count < FORM_ITEMS_MAX);
    FormItem *item = &form->items[form->count++];
    *item = (FormItem){.key = key, .area = area};
    utf8_copy(item->label, sizeof item->label, label);
    return item;
}

static bool is_lit(const Form *form, FormKey key, Area area) {
    return form_same(form->focus, key) || (form->has_mouse && sketch_holds(area, form->mouse));
}

static void ring_if_focused(const Form *form, FormKey key, Area area) {
    if (form_same(form->focus, key)) {
        sketch_ring(&form->sketch, sketch_inset(area, -4, -4), CORNER + 3, INK_TEXT);
    }
}

void form_button(Form *form, FormKey key, Area area, const char *label, FormLook look) {
    static const struct {
        uint32_t fill, lit, text;
    } inks[] = {[LOOK_PLAIN] = {INK_RAISED, INK_LIT, INK_TEXT},
                [LOOK_PRIMARY] = {INK_ACCENT, 0xFFC862FF, 0x231700FF},
                [LOOK_DANGER] = {0x4A2538FF, 0x6A2E44FF, 0xFFC2C6FF},
                [LOOK_DISABLED] = {0x1E2642FF, 0x1E2642FF, INK_FAINT}};
    const bool lights = is_lit(form, key, area) && !form_same(form->pressed, key);
    sketch_box(&form->sketch, area, CORNER, lights ? inks[look].lit : inks[look].fill, 0);
    sketch_line(&form->sketch, sketch_inset(area, 6, 0),
                sketch_aligned(sketch_bold(15, inks[look].text), ALIGN_CENTER), label);
    if (look != LOOK_DISABLED) {
        declare(form, key, area, label);
        ring_if_focused(form, key, area);
    }
}

void form_row(Form *form, FormKey key, Area area, const char *label, bool is_chosen) {
    declare(form, key, area, label);
    sketch_box(&form->sketch, area, CORNER, is_lit(form, key, area) ? INK_LIT : INK_RAISED,
               is_chosen ? INK_ACCENT : 0);
    ring_if_focused(form, key, area);
}

void form_field(Form *form, FormKey key, Area area, FormField field) {
    FormItem *item = declare(form, key, area, field.placeholder);
    item->field = field;
    sketch_box(&form->sketch, area, CORNER, INK_WELL,
               is_lit(form, key, area) ? INK_FAINT : INK_EDGE);
    if (form_same(form->focus, key)) {
        sketch_ring(&form->sketch, area, CORNER, INK_ACCENT);
    }
    form_draw_text(form, item);
}

uint32_t form_pager(Form *form, Area area, Pager *pager, uint32_t count, uint32_t per_page) {
    const uint32_t last = count ? (count - 1) / per_page : 0;
    pager->page = SDL_min(pager->page, last);
    if (last > 0) {
        Area arrow = {area.x, area.y, ARROW_WIDTH, area.height};
        form_button(form, (FormKey){FORM_PAGE_BEFORE, pager->subject}, arrow, "‹", LOOK_PLAIN);
        arrow.x += area.width - ARROW_WIDTH;
        form_button(form, (FormKey){FORM_PAGE_AFTER, pager->subject}, arrow, "›", LOOK_PLAIN);
        sketch_format(&form->sketch, area,
                      sketch_aligned(sketch_plain(13, INK_MUTED), ALIGN_CENTER), "%u / %u",
                      pager->page + 1, last + 1);
    }
    return pager->page * per_page;
}

void form_turn_page(Pager *pager, FormKey key) {
    if (key.subject == pager->subject) {
        pager->page += key.action == FORM_PAGE_AFTER;
        pager->page -= key.action == FORM_PAGE_BEFORE && pager->page > 0;
    }
}
