// A saved widget, whose textures and handlers are known by name. See save_declared.c.
#include "server/sim/save_parts.h"
#include "shared/node/widget.h"

static bool decode(const Blob *blob, Widget *out) {
    Unpacker unpacker = {0};
    const bool is_whole = widget_decode(blob, &unpacker, out);
    reader_free_unpacker(&unpacker);
    return is_whole;
}

void save_write_widget(const SaveHooks *hooks, const Blob *blob, Writer *writer) {
    Widget widget = widget_default(WIDGET_BUTTON);
    writer->failed |= !decode(blob, &widget);
    writer_array(writer, 2 + WIDGET_TEXTURE_COUNT + WIDGET_HANDLER_COUNT);
    writer_uint(writer, DECLARED_WIDGET);
    writer_binary(writer, blob->bytes, blob->size);
    for (int i = 0; i < WIDGET_TEXTURE_COUNT; i++) {
        save_write_name(hooks, NAME_TEXTURE, widget.textures[i], writer);
    }
    for (int i = 0; i < WIDGET_HANDLER_COUNT; i++) {
        save_write_name(hooks, NAME_HANDLER, widget.handlers[i], writer);
    }
}

Status save_read_widget(SceneDecoder *decoder, const Blob *saved, Reader *names, Blob **out) {
    Widget widget;
    if (!decode(saved, &widget)) {
        return STATUS_INVALID;
    }
    for (int i = 0; i < WIDGET_TEXTURE_COUNT; i++) {
        widget.textures[i] = save_read_name(decoder, NAME_TEXTURE, names);
    }
    for (int i = 0; i < WIDGET_HANDLER_COUNT; i++) {
        widget.handlers[i] = save_read_name(decoder, NAME_HANDLER, names);
    }
    return widget_encode(&widget, out, &decoder->attempt);
}
