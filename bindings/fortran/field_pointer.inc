! The body of oco_field_pointer, for each type of `u` and `whole`.
type(oco_field), intent(in) :: field
type(oco_error), intent(inout) :: err
type(c_ptr) :: first
type(oco_view) :: view
integer(c_int64_t) :: room(4), lo(3), used(3)
integer :: n
interface
  integer(c_int) function c_storage(field, type, first, room, err) bind(c, name="oco_fortran_storage")
    import
    type(oco_field), value :: field
    integer(c_int), value :: type
    type(c_ptr), intent(out) :: first
    integer(c_int64_t), intent(out) :: room(4)
    type(oco_error), intent(inout) :: err
  end function
end interface

nullify (u)
status = c_storage(field, type, first, room, err)
if (status /= OCO_OK) return
lo = 0
used = 0
do n = 0, int(room(4)) - 1
  view = oco_field_view(field, n)
  lo = view%box%lo
  used = max(used, view%box%hi - lo)
end do
call c_f_pointer(first, whole, room)
u(lo(1):, lo(2):, lo(3):, 0:) => whole(:used(1), :used(2), :used(3), :)
