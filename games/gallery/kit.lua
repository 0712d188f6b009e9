-- The colours and small pieces that the pages share.

local kit = {
  WIDTH = 960, HEIGHT = 540,
  INK = "#12142a", PANEL = "#2f3263", MUTED = "#a5acdc", WHITE = "#f6f4ff",
  CORAL = "#ff7a6b", GOLD = "#ffc857", MINT = "#5ee0b5", SKY = "#5bb8ff", VIOLET = "#b08cff",
}

local ACCENTS = { kit.CORAL, kit.GOLD, kit.MINT, kit.SKY, kit.VIOLET }

---@param index integer
---@return Color # The bright colours in turn.
function kit.accent(index)
  return ACCENTS[(index - 1) % #ACCENTS + 1]
end

---Fills the view, behind everything else.
---@param texture? string
function kit.backdrop(texture)
  scene:add {
    texture = texture or "backdrop", anchor = { 0, 0 }, z = -10,
    width = kit.WIDTH, height = kit.HEIGHT,
  }
end

---@param parent Node
---@param text string|number
---@param x number
---@param y number
---@return Node
function kit.caption(parent, text, x, y)
  return parent:add { text = text, x = x, y = y, font_size = 14, color = kit.MUTED }
end

---A panel with a caption along its foot.
---@param caption string
---@param x number
---@param y number
---@param width number
---@param height number
---@return Node
function kit.card(caption, x, y, width, height)
  local card = scene:add {
    x = x, y = y, shape = { rect = { width, height }, corner_radius = 12, fill = kit.PANEL },
  }
  kit.caption(card, caption, 0, 18 - height / 2)
  return card
end

---One of the cards that fill a page in two rows.
---@param caption string
---@param index integer From 1, in reading order.
---@param columns integer
---@return Node # What is added to it is centred above the caption.
function kit.cell(caption, index, columns)
  local pitch = 920 / columns
  local column, row = (index - 1) % columns, (index - 1) // columns
  local card = kit.card(caption, 20 + (column + 0.5) * pitch, 362 - row * 200, pitch - 14, 186)
  return card:add { y = 14 }
end

---Goes from one set of fields to another and back, for ever.
---@param there NodeFields
---@param back NodeFields
---@param seconds number For each way.
---@return Action
function kit.sway(there, back, seconds)
  return action.forever(action.sequence {
    action.tween(there, seconds, { ease = "in_out" }),
    action.tween(back, seconds, { ease = "in_out" }),
  })
end

---@param seconds number For each turn.
---@return Action
function kit.spin(seconds)
  return action.forever(action.rotate_by(-2 * math.pi, seconds))
end

---@param count integer
---@param outer number The radius at its tips.
---@param inner number The radius between them.
---@return number[] # The points of a star.
function kit.star(count, outer, inner)
  local points = {}
  for i = 0, 2 * count - 1 do
    local radius, angle = i % 2 == 0 and outer or inner, i * math.pi / count
    table.insert(points, radius * math.sin(angle))
    table.insert(points, radius * math.cos(angle))
  end
  return points
end

return kit
