-- The benchmark: 120 bodies that never come to rest, and one more for each player to steer
-- through them. Every client sees all of it. The published figures depend on these numbers.

local WIDTH, HEIGHT = 1600, 900
local PIECES = 120
local COLUMNS, ROWS = 15, 8
local RADIUS_MIN, RADIUS_MAX = 8, 16
local SPEED_MIN, SPEED_MAX = 50, 200
local PIECE_COLORS = { "#4cc9f0", "#4895ef", "#7b6cf6", "#b86bf0", "#43e0c0" }
local PLAYER_COLORS = {
  "#ffd23f", "#ff6b57", "#8fe34a", "#ff9f1c", "#ff7ac6", "#ffffff", "#e63946", "#d9f99d",
}

game.title = "Arena"
game.size = { WIDTH, HEIGHT }
game.max_players = 8
game.inputs = { move = { stick = "left" } }

---@param low number
---@param high number
---@return number
local function between(low, high)
  return low + (high - low) * math.random()
end

---Pieces start in the cells of a grid, so that none starts inside another.
---@param index integer From 0.
local function add_piece(index)
  local radius = between(RADIUS_MIN, RADIUS_MAX)
  local speed, heading = between(SPEED_MIN, SPEED_MAX), between(0, 2 * math.pi)
  local is_round = index % 2 == 0
  scene:add {
    name = "piece",
    texture = is_round and "ball" or "box",
    color = PIECE_COLORS[math.random(#PIECE_COLORS)], color_blend = 1,
    x = (index % COLUMNS + 0.5) * WIDTH / COLUMNS,
    y = (index // COLUMNS + 0.5) * HEIGHT / ROWS,
    width = 2 * radius, height = 2 * radius,
    body = {
      circle = is_round and radius or nil,
      rect = not is_round and { 2 * radius, 2 * radius } or nil,
      vx = speed * math.cos(heading), vy = speed * math.sin(heading),
      restitution = 1, friction = 0, max_speed = SPEED_MAX,
    },
  }
end

function game.start()
  scene:add { texture = "floor", x = WIDTH / 2, y = HEIGHT / 2, width = WIDTH, height = HEIGHT }
  scene:add {
    name = "walls",
    body = { loop = { 0, 0, WIDTH, 0, WIDTH, HEIGHT, 0, HEIGHT }, restitution = 1, friction = 0 },
  }
  for index = 0, PIECES - 1 do
    add_piece(index)
  end
  state.joins = 0
end

---@param player Player
function game.join(player)
  local place = state.joins % #PLAYER_COLORS + 1
  state.joins = state.joins + 1
  player.data.puck = scene:add {
    name = "puck", texture = "puck", color = PLAYER_COLORS[place], color_blend = 1,
    x = (place + 3) * WIDTH / COLUMNS, y = HEIGHT / 2, z = 1,
    body = { circle = RADIUS_MAX, restitution = 1, friction = 0, max_speed = SPEED_MAX },
  }
  player:drive(player.data.puck, { kind = "top_down", input = "move", speed = SPEED_MAX })
  if not player.is_bot then
    player.hud:add { text = "◉ You", color = PLAYER_COLORS[place], x = 60, y = HEIGHT - 30 }
  end
end

---@param player Player
function game.leave(player)
  player.data.puck:remove()
end
