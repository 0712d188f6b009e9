-- The scoreboard, the clock and the banners. Bars move by actions, which are sent only once.

local field = require "field"

local NAME_LETTERS = 10
local CARD_SPACING, CARD_Y = 182, field.HEIGHT - 32
local BAR_WIDTH = 152
local PALE = "#b9c8ee"
local CONTROLS = "← →  turn       ↑  thrust       Space  missiles       Shift  laser"

local FLOAT_AWAY = action.sequence {
  action.group { action.move_by(0, 36, 0.9), action.fade_out(0.9, { ease = "in" }) },
  action.remove(),
}

local hud = {}

---@param player Player
---@return string
function hud.short_name(player)
  if utf8.len(player.name) <= NAME_LETTERS then return player.name end
  return player.name:sub(1, utf8.offset(player.name, NAME_LETTERS) - 1) .. "…"
end

function hud.add()
  local corner = scene.hud:add { x = field.RIGHT - 6, y = CARD_Y }
  corner:add { name = "clock", text = "", font_size = 26, bold = true, align = "right", y = 8 }
  corner:add { name = "wave", text = "", font_size = 14, color = PALE, align = "right", y = -16 }
end

---@param wave integer
---@param waves integer
---@param seconds integer
function hud.show_progress(wave, waves, seconds)
  local clock = scene.hud:find("clock")
  clock.text = string.format("%d:%02d", seconds // 60, seconds % 60)
  clock.color = seconds <= 10 and "#ff5d73" or "#ffffff"
  scene.hud:find("wave").text = "Wave " .. wave .. " of " .. waves
end

---@param player Player
function hud.add_player(player)
  local color, left = player.data.color, -BAR_WIDTH / 2
  local card = scene.hud:add {
    texture = "card", x = field.LEFT + 86 + (player.data.seat - 1) * CARD_SPACING, y = CARD_Y,
  }
  card:add {
    text = hud.short_name(player), color = color, font_size = 14, bold = true, align = "left",
    x = left, y = 13,
  }
  card:add { name = "wins", color = "#ffcf40", font_size = 11, align = "left", x = left, y = -1 }
  card:add { name = "score", font_size = 19, bold = true, align = "right", x = -left, y = 8 }
  card:add { name = "armor", color = color, height = 5, anchor = { 0, 0 }, x = left, y = -14 }
  card:add { name = "laser", width = BAR_WIDTH, height = 2, anchor = { 0, 0 }, x = left, y = -20 }
  card:add {
    shape = { rect = { 172, 52 }, corner_radius = 8, stroke = color, stroke_width = 2 },
    visible_to = player,
  }
  player.data.card = card
  hud.show_score(player)

  -- Whenever someone joins, they alone are shown the controls for a while.
  player.hud:add { text = CONTROLS, color = PALE, font_size = 20, x = field.MIDDLE_X, y = 44 }
    :run(action.sequence { action.wait(8), action.fade_out(1), action.remove() })
end

---@param player Player
function hud.remove_player(player) player.data.card:remove() end

---@param player Player
function hud.show_score(player)
  local card, wins = player.data.card, player.data.wins
  card:find("score").text = tostring(player.data.score)
  card:find("wins").text = wins <= 5 and string.rep("★", wins) or "★ × " .. wins
end

---@param player Player
---@param share number From 0 to 1.
function hud.show_armor(player, share)
  player.data.card:find("armor"):run(action.tween({ width = BAR_WIDTH * share }, 0.2))
end

---@param player Player
---@param seconds number
function hud.recharge_laser(player, seconds)
  local bar = player.data.card:find("laser")
  bar.width = 0
  bar:run(action.tween({ width = BAR_WIDTH }, seconds), { key = "charge" })
end

---@param points integer
---@param x number
---@param y number
---@param color string
function hud.float_points(points, x, y, color)
  scene:add {
    text = "+" .. points, x = x, y = y, z = 8, color = color, font_size = 18, bold = true,
    outline = 2,
  }:run(FLOAT_AWAY)
end

---@param headline string
---@param detail string
---@param color string
---@param seconds number
function hud.announce(headline, detail, color, seconds)
  local banner = scene.hud:add { name = "banner", x = field.MIDDLE_X, y = 560, alpha = 0 }
  banner:add { name = "headline", text = headline, color = color, font_size = 68, bold = true }
  banner:add { text = detail, color = PALE, font_size = 22, y = -60 }
  banner:run(action.sequence {
    action.fade_in(0.3), action.wait(seconds - 0.6), action.fade_out(0.3), action.remove(),
  })
end

---@param color string
function hud.celebrate(color)
  scene:burst { file = "fireworks", x = 220, y = 500, color = color }
  scene:burst { file = "fireworks", x = field.WIDTH - 220, y = 500, color = color }
end

return hud
