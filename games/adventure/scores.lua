-- What each deed is worth.

local hud = require "hud"

local POINTS = { goblin = 10, cave = 100, boss = 500 }

local FLOAT_AWAY = action.sequence {
  action.group {
    action.move_by(0, 50, 0.9, { ease = "out" }),
    action.fade_out(0.9, { ease = "in" }),
  },
  action.remove(),
}

local scores = {}

---@param player Player? A missile may outlast the player who threw it.
---@param deed "goblin"|"cave"|"boss"
---@param place Node
function scores.award(player, deed, place)
  if not (player and player.alive) then return end
  player.data.score = player.data.score + POINTS[deed]
  hud.show_score(player, player.data.score)
  scene:add {
    text = "+" .. POINTS[deed], x = place.x, y = place.y + 60, z = 40,
    color = player.data.color, font_size = 20, bold = true, outline = 2,
  }:run(FLOAT_AWAY)
end

return scores
