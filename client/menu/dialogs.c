// The screens between choosing a server and seeing its games.
#include "client/menu/screens.h"
#include "protocol/trust/key_text.h"

static void draw_dialog(const Foyer *foyer, Area card, uint32_t color, const char *title) {
    const Sketch *sketch = &foyer->form.sketch;
    decor_brand(sketch, foyer->now);
    decor_card(sketch, card, NULL);
    sketch_disc(sketch, (Vec2){card.x + 56, card.y + 54}, 26, sketch_faded(color, 0.16F));
    sketch_line(sketch, (Area){card.x + 98, card.y + 28, card.width - 128, 28},
                sketch_bold(20, INK_TEXT), title);
    sketch_line(sketch, (Area){card.x + 98, card.y + 58, card.width - 128, 20},
                sketch_plain(14, INK_MUTED), foyer->choice.host);
}

void dialogs_draw_waiting(Foyer *foyer) {
    Form *form = &foyer->form;
    draw_dialog(foyer, (Area){260, 200, 440, 176}, INK_ACCENT, "Connecting");
    sketch_spinner(&form->sketch, (Vec2){316, 254}, foyer->now);
    form_button(form, (FormKey){FORM_BACK, 0}, (Area){550, 306, 120, 44}, "Cancel", LOOK_PLAIN);
    form_suggest(form, (FormKey){FORM_BACK, 0});
}

static void draw_key(const Sketch *sketch, float y, const char *label, const PublicKey *key,
                     uint32_t color) {
    sketch_box(sketch, (Area){210, y, 540, 38}, 8, INK_WELL, 0);
    sketch_line(sketch, (Area){224, y, 120, 38}, sketch_bold(12, INK_MUTED), label);
    sketch_line(sketch, (Area){320, y, 420, 38}, sketch_bold(16, color), key_text_short(key).text);
}

void dialogs_draw_key(Foyer *foyer) {
    Form *form = &foyer->form;
    const Sketch *sketch = &form->sketch;
    draw_dialog(foyer, (Area){180, 124, 600, 382}, INK_BAD, "This server's key has changed");
    sketch_line(sketch, (Area){216, 158, 40, 40},
                sketch_aligned(sketch_bold(28, INK_BAD), ALIGN_CENTER), "!");
    sketch_paragraph(sketch, (Area){210, 226, 540, 0}, sketch_plain(15, INK_TEXT),
                     "It may have been set up afresh, or another machine may have its address now. "
                     "Someone could also be posing as it, to learn your password. If in doubt, ask "
                     "its owner which key it printed when it started.");
    draw_key(sketch, 322, "BEFORE", &foyer->call.key, INK_MUTED);
    draw_key(sketch, 368, "NOW", &foyer->call.offered, INK_BAD);
    form_button(form, (FormKey){DO_TRUST, 0}, (Area){400, 434, 200, 44}, "Trust the new key",
                LOOK_DANGER);
    form_button(form, (FormKey){FORM_BACK, 0}, (Area){612, 434, 138, 44}, "Go back", LOOK_PRIMARY);
    form_suggest(form, (FormKey){FORM_BACK, 0});
}

void dialogs_draw_password(Foyer *foyer) {
    Form *form = &foyer->form;
    draw_dialog(foyer, (Area){220, 156, 520, 272}, INK_ACCENT, "This server has a password");
    decor_padlock(&form->sketch, (Vec2){276, 210}, 22, INK_ACCENT);
    form_field(form, (FormKey){DO_PASSWORD, 0}, (Area){250, 258, 460, 44},
               (FormField){foyer->password, sizeof foyer->password, "Password", true});
    sketch_paragraph(&form->sketch, (Area){252, 311, 456, 38}, sketch_plain(13, INK_BAD),
                     foyer->call.problem.message);
    form_button(form, (FormKey){FORM_BACK, 0}, (Area){458, 356, 120, 44}, "Cancel", LOOK_PLAIN);
    form_button(form, (FormKey){DO_UNLOCK, 0}, (Area){590, 356, 120, 44}, "Enter", LOOK_PRIMARY);
    form_suggest(form, (FormKey){DO_PASSWORD, 0});
}
