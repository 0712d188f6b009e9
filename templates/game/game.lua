-- Grab the gems before your friends do. Save this file while you play, and the game changes.
game.size = { 960, 528 }
game.categories = { "hero", "gem", "wall" }
game.inputs = { move = { stick = "left" } }

local SPEED = 260
local COLORS = { "#ff7a6b", "#5cc8ff", "#ffd24a", "#c792ff", "#7df0b2", "#ff9ed8" }

function game.start()
  state.map = scene:load_map("garden")
  match:every(0.5, "drop_gem")
end

local function drive(player)
  player:drive(player.data.hero, { kind = "top_down", speed = SPEED, acceleration = 1400 })
end

function game.join(player)
  local spawns = state.map:objects("spawn")
  local spawn = spawns[(player.id - 1) % #spawns + 1]
  local hero = scene:add {
    texture = "hero", x = spawn.x, y = spawn.y, z = 2, data = { player = player },
    color = COLORS[(player.id - 1) % #COLORS + 1], color_blend = 1,
    body = { circle = 19, category = "hero", collides = { "hero", "wall" }, friction = 0 },
  }
  player.data.hero, player.data.score = hero, 0
  player.data.label = hero:add { text = player.name, y = 34, z = 1, font_size = 16, outline = 2 }
  drive(player)
end

function game.leave(player) player.data.hero:remove() end

function game.drop_gem()
  local grid, walls = state.map.grid, state.map:layer("Walls")
  local column, row = math.random(0, grid.columns - 1), math.random(0, grid.rows - 1)
  if walls:tile(column, row) or #scene:find_all("gem") >= 6 then return end
  local x, y = state.map:cell_center(column, row)
  local gem = scene:add {
    name = "gem", texture = "gem", x = x, y = y, z = 1, scale = 0,
    body = { circle = 14, dynamic = false, category = "gem", contacts = { hero = "collect" } },
  }
  gem:run(action.scale_to(1, 0.5, { ease = "out_back" }))
end

function game.collect(gem, hero)
  local player = hero.data.player
  player.data.score = player.data.score + 1
  player.data.label.text = player.name .. ": " .. player.data.score
  gem:burst("sparkle")
  gem:remove()
end

-- Called after each save, to bring what already exists up to date.
function game.engine_reloaded()
  for _, player in ipairs(match:players()) do drive(player) end
end
