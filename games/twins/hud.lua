-- The clock, the scoreboard and the banners of a round, and each player's own hint button.

local grid = require "grid"
local seats = require "seats"

local PANEL_X = 176
local TOP_CARD_Y, CARD_SPACING = 548, 72
local BAR_X, BAR_Y, BAR_WIDTH = 520, 682, 630
local PALE = "#bfeee6"

local THROB = action.sequence { action.scale_to(1.35, 0.1), action.scale_to(1, 0.3) }
local BANNER = action.sequence {
  action.scale_to(1, 0.3, { ease = "out_back" }),
  action.fade_out(0.3, { delay = 1.3 }),
  action.remove(),
}

local hud = {}

---@param title string
---@param subtitle string
---@param seconds integer
function hud.add(title, subtitle, seconds)
  local root = scene.hud
  root:add { texture = "panel", x = PANEL_X, y = 360, z = -1 }
  root:add { text = title, x = PANEL_X, y = 654, font_size = 36, bold = true }
  root:add { text = subtitle, x = PANEL_X, y = 616, font_size = 20, color = PALE }
  root:add { name = "cards" }

  root:add { name = "clock", x = BAR_X - 56, y = BAR_Y, font_size = 30, bold = true }
  root:add {
    x = BAR_X + BAR_WIDTH / 2, y = BAR_Y, color = "#04202b", alpha = 0.7,
    shape = { rect = { BAR_WIDTH + 10, 26 }, corner_radius = 13 },
  }
  local bar = root:add {
    name = "bar", x = BAR_X, y = BAR_Y, color = "#6ff0c0",
    shape = { rect = { BAR_WIDTH, 16 }, corner_radius = 8 },
  }
  bar.anchor = { 0, 0.5 }
  bar:run(action.tween({ width = 0 }, seconds))
  hud.show_time(seconds)
end

---@param seconds integer
function hud.show_time(seconds)
  scene.hud:find("clock").text = string.format("%d:%02d", seconds // 60, seconds % 60)
end

function hud.hurry()
  scene.hud:find("bar").color = "#ff5d5d"
  scene.hud:find("clock"):run(THROB)
end

function hud.stop_clock() scene.hud:find("bar"):cancel() end

---@param player Player
function hud.add_player(player)
  local racer, cards = player.data, scene.hud:find("cards")
  local card = cards:add {
    texture = "card", x = PANEL_X, y = TOP_CARD_Y - CARD_SPACING * #cards:children(),
  }
  card:add { texture = racer.mascot, x = -102, scale = 0.4 }
  card:add {
    text = seats.short_name(player), color = racer.color, font_size = 17, bold = true,
    align = "left", x = -68, y = 11,
  }
  card:add {
    text = racer.wins <= 5 and string.rep("★", racer.wins) or "★ × " .. racer.wins,
    color = "#ffd23f", font_size = 16, align = "left", x = -68, y = -13,
  }
  card:add { name = "score", text = "0", font_size = 28, bold = true, align = "right", x = 124 }
  card:add {
    visible_to = player, color = racer.color,
    shape = { rect = { 272, 64 }, corner_radius = 16, stroke_width = 3 },
  }
  racer.card = card

  racer.hint_button = player.hud:add {
    x = PANEL_X, y = 76, width = 272, height = 56, bold = true, on_tap = "tap_hint",
    button = { color = "#178f80" },
  }
  hud.show_hints(player)
end

---@param player Player
function hud.remove_player(player)
  player.data.card:remove()
  hud.show_scores()
end

---Slides the cards into the order of their scores.
function hud.show_scores()
  local y = TOP_CARD_Y
  for _, player in ipairs(seats.ranking()) do
    local card = player.data.card
    if card and card.alive then
      card:find("score").text = tostring(player.data.score)
      card:run(action.move_to(PANEL_X, y, 0.3, { ease = "out" }), { key = "rank" })
      y = y - CARD_SPACING
    end
  end
end

---@param player Player
function hud.show_hints(player)
  local button, left = player.data.hint_button, player.data.hints
  button.text, button.disabled = "Hint (" .. left .. " left)", left == 0
end

---@param text string
function hud.announce(text)
  scene.hud:add {
    name = "banner", text = text, x = grid.CENTER_X, y = grid.CENTER_Y, scale = 0, on_tap = false,
    font_size = 52, bold = true, color = "#fff3c4", outline = 7, outline_color = "#06222e",
  }:run(BANNER)
end

return hud
