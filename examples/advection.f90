! Fortran sets up a wave, has a C kernel carry it once round a periodic box, and saves it.
! usage: advection [cpu|gpu]
program advection
  use, intrinsic :: iso_c_binding
  use ocotillo
  implicit none

  interface
    integer(c_int) function advect(grid, u, next, courant, err) bind(c)
      import
      type(oco_grid), value :: grid
      type(oco_view), value :: u, next
      real(c_double), value :: courant
      type(oco_error), intent(inout) :: err
    end function
  end interface

  integer, parameter :: n = 64
  real(c_double), parameter :: pi = acos(-1d0), courant = 0.5d0
  type(oco_grid_options) :: options
  type(oco_grid) :: grid
  type(oco_geometry) :: geometry
  type(oco_field) :: field
  type(oco_error) :: err
  real(c_double), pointer :: u(:, :, :, :)
  real(c_double) :: total, peak
  character(8) :: backend
  integer :: step
  integer(c_int64_t) :: i

  options = oco_grid_options(cells=[n, 8, 4], periodic=.true., ghosts=1)
  call get_command_argument(1, backend)
  if (backend == "cpu") options%backend = OCO_BACKEND_CPU
  if (backend == "gpu") options%backend = OCO_BACKEND_GPU
  call oco_initialize()
  call check(oco_grid_create(options, grid, err))
  call check(oco_field_create(grid, field, err, variables=2, ghosts=1, managed=.true.))
  call check(oco_field_pointer(field, u, err))
  geometry = oco_grid_geometry(grid)
  do i = 0, geometry%part%hi(1) - geometry%part%lo(1) - 1
    u(i, :, :, 0) = 1 + cos(2*pi*(geometry%part%lo(1) + i)/n)
  end do

  do step = 0, 2*n - 1
    call check(oco_field_exchange(field, err))
    call check(advect(grid, oco_field_view(field, mod(step, 2)), oco_field_view(field, 1 - mod(step, 2)), courant, err))
  end do

  call check(oco_reduce(field, 0, err, sum=total, maximum=peak))
  call check(oco_snapshot_write(grid, "advection.h5", [oco_named_field("dye", field, 0)], err, time=1d0))
  if (oco_rank() == 0) print "(a, g0, a, g0)", "total = ", total, ", peak = ", peak
  call oco_field_destroy(field)
  call oco_grid_destroy(grid)
  call oco_finalize()
  ! At this Courant number each step damps the wave by cos(pi / n).
  if (abs(total - n*8*4) > 1d-10 .or. abs(peak - 1 - cos(pi/n)**(2*n)) > 1d-12) error stop "wrong answer"

contains

  subroutine check(status)
    integer, intent(in) :: status
    if (status /= OCO_OK) error stop oco_message(err)
  end subroutine
end program
