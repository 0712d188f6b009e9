#include "client/ui/parts.h"

void ui_set_game(Ui *ui, const GameInfo *game) {
    memset(ui->game_uses, 0, sizeof ui->game_uses);
    for (uint32_t i = 0; i < game->button_count; i++) {
        for (uint32_t j = 0; j < game->buttons[i].binding_count; j++) {
            ui->game_uses[game->buttons[i].bindings[j] % CONTROL_LIMIT] = true;
        }
    }
    for (uint32_t i = 0; i < game->stick_count; i++) {
        for (int way = 0; way < 4; way++) {
            ui->game_uses[SDL_SCANCODE_RIGHT + way] = true;
            ui->game_uses[CONTROL_PAD_UP + way] |= game->sticks[i].source == STICK_LEFT;
        }
    }
}

static void draw_widget(void *context, const Placed *placed) {
    paint_widget(context, placed);
}

static void draw_overlay(void *context) {
    keypad_draw(context);
}

Ui *ui_create(const UiOptions *options) {
    REQUIRE(options && options->stage && options->game && options->send);
    Ui *ui = calloc(1, sizeof *ui);
    if (!ui) {
        return NULL;
    }
    ui->options = *options;
    ui->stage = stage_parts(options->stage);
    ui_set_game(ui, options->game);
    *ui->stage.painter = (StagePainter){ui, draw_widget, draw_overlay};
    return ui;
}

void ui_destroy(Ui *ui) {
    if (ui) {
        *ui->stage.painter = (StagePainter){0};
        array_free(&ui->widgets);
        reader_free_unpacker(&ui->unpacker);
        free(ui);
    }
}

void ui_set_player(Ui *ui, uint32_t player) {
    ui->player = player;
}

// The real releases go to another window, or to nobody.
static void let_go(Ui *ui) {
    ui->pressed = 0;
    ui->stepper = (WayStepper){0};
}

static void handle_window(Ui *ui, const SDL_WindowEvent *event) {
    if (event->event == SDL_WINDOWEVENT_LEAVE) {
        ui->has_mouse = false;
    } else if (event->event == SDL_WINDOWEVENT_FOCUS_LOST) {
        memset(ui->grips, 0, sizeof ui->grips);
        let_go(ui);
    }
}

bool ui_handle(Ui *ui, const SDL_Event *event) {
    if (event->type == SDL_WINDOWEVENT) {
        handle_window(ui, &event->window);
    } else if (event->type == SDL_CONTROLLERDEVICEREMOVED) {
        let_go(ui);
    }
    return ui->has_picture &&
           (pointer_handle(ui, event) || keys_handle(ui, event) || pad_handle(ui, event));
}

static void list_widgets(Ui *ui) {
    const Layout *layout = ui->stage.layout;
    ui->widgets.count = 0;
    for (uint32_t i = 0; i < layout->placed.count; i++) {
        const Placed *placed = &layout->placed.items[i];
        if (placed->node->appearance.declared[DECLARED_WIDGET] && !placed->hidden &&
            !array_push(&ui->widgets, i)) {
            return; // The rest can still be clicked.
        }
    }
}

void ui_update(Ui *ui, double now) {
    ui->has_picture = true;
    ui->now = now;
    list_widgets(ui);
    pad_update(ui);
    drafts_update(ui);
    focus_update(ui);
    pointer_update(ui);
}

void ui_look_away(Ui *ui) {
    ui->has_picture = false;
    memset(ui->grips, 0, sizeof ui->grips);
    let_go(ui);
    drafts_flush(ui);
}

uint32_t ui_focus(const Ui *ui) {
    return ui->focus;
}

bool ui_is_typing(const Ui *ui) {
    return ui->is_typing;
}
