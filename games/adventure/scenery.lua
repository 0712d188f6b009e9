-- The map, and what stands on it only to be looked at or walked round.

local CROWN_Z = 20 -- Above the actors and their missiles.
local TREE_LEAN = 11 -- Points between one layer and the next, at the edge of the screen.
local TREE_FADE_DISTANCE = 175

local FLICKER = action.forever(action.sequence {
  action.fade_to(0.5, 0.23), action.fade_to(0.36, 0.31),
  action.fade_to(0.46, 0.17), action.fade_to(0.32, 0.41),
})

local scenery = {}

---The roots are no part of the stack, so that they stay in sight when the rest fades.
---@param place MapObject
local function plant_tree(place)
  local crown = place.properties.crown or "tree"
  local trunk = scene:add {
    name = "trunk", texture = "tree1", x = place.x, y = place.y, z = 1,
    body = { circle = 18, dynamic = false, category = "wall", friction = 0 },
  }
  trunk:add { texture = "tree2" }
  local tree = trunk:add { name = "tree", z = CROWN_Z, stack = TREE_LEAN }
  tree:add { texture = "tree2" }
  for layer = 3, 5 do
    tree:add { texture = crown .. layer, z = layer }
  end
  if crown == "autumn" then
    local leaves = { file = "leaves", birth_rate = 2, position_range = { 240, 200 } }
    trunk:add { name = "leaves", emitter = leaves, z = CROWN_Z + 6 }
  end
end

---@param place MapObject
local function light_torch(place)
  local torch = scene:add { name = "torch", texture = "torch", x = place.x, y = place.y, z = 3 }
  torch:add { y = 20, emitter = { file = "fire", scale = 0.45, position_range = { 4, 2 } } }
  torch:add {
    texture = "glow", y = 20, z = 1, scale = 1.8, alpha = 0.32,
    blend = "add", color = "#ff9a40", color_blend = 1,
  }:run(FLICKER)
end

---@param name string
---@return Node map
function scenery.load(name)
  local map = scene:load_map(name, { z = -100 })
  scene.camera = { bounds = { map:frame() }, smoothing = 0.15 }
  for _, place in ipairs(map:objects("ornament")) do
    scene:add { texture = place.properties.texture, x = place.x, y = place.y, z = -50 }
  end
  for _, place in ipairs(map:objects("tree")) do
    plant_tree(place)
  end
  for _, place in ipairs(map:objects("torch")) do
    light_torch(place)
  end
  if map.properties.air then
    local air = {
      file = map.properties.air, position_range = { map.width, map.height }, birth_rate = 30,
    }
    scene:add { x = map.width / 2, y = map.height / 2, z = CROWN_Z, emitter = air }
  end
  scene.hud:add {
    texture = "vignette", anchor = { 0, 0 }, width = 960, height = 540, edge = "all", z = -10,
  }
  return map
end

---Has the trees fade near these nodes. Clients do the rest, so it is needed only when heroes come
---or go.
---@param heroes Node[]
function scenery.fade_near(heroes)
  local stack = { offset = TREE_LEAN, fade_near = heroes, opaque_distance = TREE_FADE_DISTANCE }
  for _, tree in ipairs(scene:find_all("tree")) do
    tree.stack = stack
  end
end

return scenery
