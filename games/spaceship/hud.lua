-- The scoreboard and banners, which everyone sees, and the marks that show players which ship and
-- which score are their own.

local sky = require "sky"

local NAME_LETTERS = 10
local CARD_SPACING, CARD_Y = 156, sky.HEIGHT - 34
local BAR_WIDTH = 128
local MARKER_HEIGHT = 52

local hud = {}

---@param player Player|Score
---@return string
function hud.short_name(player)
  if utf8.len(player.name) <= NAME_LETTERS then return player.name end
  return player.name:sub(1, utf8.offset(player.name, NAME_LETTERS) - 1) .. "…"
end

---Centres the row of cards, in joining order.
local function arrange_cards()
  local cards = scene.hud:find_all("card")
  for index, card in ipairs(cards) do
    card.x = sky.WIDTH / 2 + (index - (#cards + 1) / 2) * CARD_SPACING
    if card.data.outline then card.data.outline.x = card.x end
  end
end

---@param player Player
function hud.add_player(player)
  local color = player.data.color
  local card = scene.hud:add { name = "card", texture = "card", y = CARD_Y }
  card:add {
    text = hud.short_name(player), color = color, font_size = 14, bold = true, align = "left",
    x = -64, y = 7,
  }
  card:add {
    name = "score", text = "0", font_size = 20, bold = true, align = "right", x = 64, y = 7,
  }
  card:add {
    name = "bar", color = color, width = 0, height = 5, anchor = { 0, 0 }, x = -64, y = -16,
  }
  card:add { name = "wins", text = "", color = "#ffd23f", font_size = 14, y = -35 }
  player.data.card = card

  -- What is in a player's own hud is sent to nobody else.
  if not player.is_bot then
    card.data.outline = player.hud:add {
      texture = "card_own", color = color, color_blend = 1, y = CARD_Y, z = 1,
    }
    player.data.marker = player.hud:add { name = "marker" }
    player.data.marker:add { texture = "marker" }:run(action.forever(action.sequence {
      action.move_to(0, 6, 0.5, { ease = "in_out" }),
      action.move_to(0, 0, 0.5, { ease = "in_out" }),
    }))
  end
  arrange_cards()
end

---@param player Player
function hud.remove_player(player)
  player.data.card:remove()
  arrange_cards()
end

---The camera never moves, so a place in the scene is the same place on the screen.
---@param player Player
function hud.follow_ship(player)
  local marker, ship = player.data.marker, player.data.ship
  if marker then marker.x, marker.y = ship.x, ship.y + MARKER_HEIGHT end
end

---@param player Player
---@param goal integer The score that fills the bar.
function hud.show_score(player, goal)
  local card, score, wins = player.data.card, player.data.score, player.data.wins
  card:find("score").text = tostring(score)
  card:find("bar"):run(action.tween({ width = BAR_WIDTH * score / goal }, 0.3, { ease = "out" }))
  card:find("wins").text = wins <= 5 and string.rep("★", wins) or "★ × " .. wins
end

---Shows a banner behind the ships, where it hides nothing.
---@param headline string
---@param detail string
---@param color string
---@param seconds number
function hud.announce(headline, detail, color, seconds)
  local banner = scene:add {
    name = "banner", texture = "banner", x = sky.WIDTH / 2, y = 540, z = -5, alpha = 0,
  }
  banner:add {
    name = "headline", text = headline, color = color, font_size = 54, bold = true, y = 20,
  }
  banner:add { text = detail, color = "#cfd4ff", font_size = 22, y = -38 }
  banner:run(action.sequence {
    action.fade_in(0.25),
    action.wait(seconds - 0.5),
    action.fade_out(0.25),
    action.remove(),
  })
end

return hud
