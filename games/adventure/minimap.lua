-- The level's map again, very small, in the corner of the screen.

local SIZE = 112
local LEFT, BOTTOM = 960 - SIZE - 14, 540 - SIZE - 14

local PULSE = action.forever(action.sequence {
  action.scale_to(1.25, 0.6, { ease = "in_out" }), action.scale_to(1, 0.6, { ease = "in_out" }),
})

local minimap = {}

---@param node Node
---@return integer x Of its place on the minimap. Whole points change seldom, so little is sent.
---@return integer y
local function place_of(node)
  local scale = SIZE / state.map.width
  return math.floor(node.x * scale), math.floor(node.y * scale)
end

---@param map_name string
function minimap.build(map_name)
  state.minimap = scene.hud:add { name = "minimap", x = LEFT, y = BOTTOM, edge = "top_right" }
  state.minimap:load_map(map_name, { scale = SIZE / state.map.width })
  state.minimap:add {
    x = SIZE / 2, y = SIZE / 2,
    shape = { rect = { SIZE, SIZE }, corner_radius = 4, stroke = "#e8c878", stroke_width = 3 },
  }
end

---Marks a goal that does not move.
---@param node Node
---@param texture string
---@return Node mark
function minimap.mark(node, texture)
  local x, y = place_of(node)
  local mark = state.minimap:add { texture = texture, x = x, y = y, width = 17, height = 17 }
  mark:run(PULSE)
  return mark
end

---Keeps a dot on each hero.
function minimap.update()
  local dots = state.minimap.data
  for player, dot in pairs(dots) do
    if not player.alive then
      dot:remove()
      dots[player] = nil
    end
  end
  for _, player in ipairs(match:players()) do
    local hero = player.data.hero
    if hero and hero.alive then
      dots[player] = dots[player] or state.minimap:add {
        name = "dot", z = 1, color = player.data.color,
        shape = { circle = 4, fill = true, stroke = "#120c1c", stroke_width = 1.5 },
      }
      dots[player].x, dots[player].y = place_of(hero)
    end
  end
end

return minimap
